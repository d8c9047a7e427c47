// The options that say what to write of a profile, and the writing.
#pragma once

#include "analysis/advice/summed_advice.h"
#include "base/file_names.h"
#include "base/files.h"
#include "base/json.h"
#include "cli/options.h"
#include "engine/profiler/profiler.h"
#include "formats/flamegraph/formats.h"
#include "formats/render/render.h"
#include "formats/text/document.h"
#include "workload/workload.h"

namespace soroprof {

// Writes it, and says so: on standard error if standard output is for a program to read.
void save_picture(const Path& file, const std::string& contents, bool output_is_data);

// Prints the summary's notes on standard error, for output that does not show them.
void warn_of_doubts(const Profile& profile);

// How to look at a profile, whatever it is written as.
void add_view_options(Options& options, ViewRequest& view, bool& explains);

class Output {
 public:
  void add_options(Options& options);
  // Checks the options, so that a mistake is found before the work is done. Returns the spans that
  // this output shows, which the replay must then collect.
  SpanOptions prepare();

  // For --watch: what follows is another run, whose files take the place of this one's.
  void begin_again();

  // Each call then gets a file of its own, and its report a line.
  void expect_several_calls();
  [[nodiscard]] bool writes_files() const {
    return format != nullptr || writes_trace_ || trace_file_;
  }

  // `more` has fields to add to its JSON report. --calls-per-day overrides the call's own rate.
  void write(const ProfiledCall& call, const Json& more = Json::object(), double calls_per_day = 0);
  [[nodiscard]] const ViewRequest& view() const { return view_; }
  [[nodiscard]] bool explains() const { return explains_; }
  // After the summaries of several calls.
  void write_summed_advice(Workload& workload);
  void write_after(const Document& more) const;

  bool writes_profile = false;
  const Format* format = nullptr;  // Once it is prepared, null when no profile is to be written.
  std::optional<std::string> file;
  bool as_json = false;
  bool shows_summary = true;
  bool warns = true;  // Whether the notes go to standard error when no summary shows them.
  // The command prints something else, so standard output is left to it.
  bool only_files = false;

 private:
  void print(const Profile& profile, const Json& more);
  void announce(const std::string& text) const;
  void save(const std::optional<std::string>& chosen, const std::string& name,
            std::string_view suffix, const std::string& contents) const;

  ViewRequest view_;
  bool explains_ = false;
  bool writes_trace_ = false;
  std::optional<std::string> trace_file_;
  bool several_ = false;
  bool is_first_ = true;
  FileNames names_;
  AdviceSum advice_;
};

}  // namespace soroprof
