// The options that say what to write of a profile, and the writing.
#pragma once

#include <optional>
#include <string>

#include "cli/command.h"
#include "engine/replay/span_log.h"
#include "formats/flamegraph/formats.h"
#include "formats/trace/trace.h"

namespace soroprof {

// For output that has no room for the summary's notes.
void warn_of_doubts(const Profile& profile);
// Throws an Error that names what is missing, if the run is incomplete.
void require_tree(const RunInfo& run);

// The view options, and the ones that write files.
Options output_options();

class Output {
 public:
  // Checks the options, so that a mistake is found before the work is done.
  explicit Output(Arguments arguments);

  // For a command whose whole purpose is the file.
  void always_write_profile(const char* format, std::string file = "");
  void hide_summary() { summary_ = false; }
  // For a command that prints something else: standard output is left to it.
  void write_only_files() { only_files_ = true; }
  // Each call then gets a file of its own, and its report a line.
  void expect_several_calls();

  [[nodiscard]] bool writes_files() const { return format_ != nullptr || writes_trace(); }
  // The spans that this output shows, which the replay must then collect.
  [[nodiscard]] SpanOptions spans() const;

  void write(const Trace& trace);

 private:
  [[nodiscard]] bool writes_page() const { return format_ != nullptr && format_->name == "html"; }
  [[nodiscard]] bool writes_trace() const {
    return arguments_.has("--generate-trace") || arguments_.has("--trace-output");
  }
  [[nodiscard]] std::string page_of(const Trace& trace, Profile profile) const;
  void print(const Profile& profile);
  void announce(const std::string& text) const;
  [[nodiscard]] std::string file_for(const std::optional<std::string>& chosen,
                                     const std::string& name, std::string_view suffix) const;

  Arguments arguments_;
  const Metric& metric_;
  const Format* format_ = nullptr;  // Null when no profile is to be written.
  bool format_chosen_ = false;
  std::optional<std::string> file_;
  bool summary_ = true;
  bool only_files_ = false;
  bool several_ = false;
  bool wrote_any_ = false;
};

}  // namespace soroprof
