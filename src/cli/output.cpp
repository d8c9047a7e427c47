#include "cli/output.h"

#include <fmt/format.h>

#include <cctype>
#include <cstdio>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "cli/messages.h"
#include "cli/view.h"
#include "engine/profiler/calls_of_trace.h"
#include "engine/profiler/listings.h"
#include "formats/json/json_report.h"
#include "formats/text/phrases.h"
#include "formats/text/summary.h"

namespace soroprof {
namespace {

// A call's name comes from a contract or a trace, and must not lead out of the folder.
std::string as_file_name(std::string_view name) {
  constexpr std::size_t longest = 150;
  std::string safe(name.substr(0, longest));
  for (char& letter : safe) {
    const bool plain = std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-';
    if (!plain) letter = '_';
  }
  return safe;
}

}  // namespace

Options output_options() {
  return Options{{"--profile", "", "Write the profile to a file, by default NAME.flamegraph.html"},
                 {"--profile-format", "FORMAT", "The file's format: " + names_in(all_formats())},
                 {"-o,--output", "FILE", "Another name for that file; - is standard output"},
                 {"--no-source", "", "Leave your source text out of the page"},
                 {"--json", "", "Print the report as JSON, and nothing else"},
                 {"--generate-trace", "", "Save the run as NAME.trace.json"},
                 {"--trace-output", "FILE", "Save the run under this name"}} +
         view_options();
}

Output::Output(Arguments arguments)
    : arguments_(std::move(arguments)),
      metric_(chosen_metric(arguments_)),
      file_(arguments_.text("--output")) {
  if (const auto name = arguments_.text("--profile-format")) {
    format_ = &format_named(*name);
  } else if (file_) {
    format_ = format_of_file(*file_);
  }
  format_chosen_ = format_ != nullptr;
  if (!format_chosen_ && (file_ || arguments_.has("--profile"))) format_ = &format_named("html");
  const auto trace_file = arguments_.text("--trace-output");
  const int on_stdout =
      (file_ == "-" ? 1 : 0) + (trace_file == "-" ? 1 : 0) + (arguments_.has("--json") ? 1 : 0);
  if (on_stdout > 1) {
    throw Error("only one of --json, -o - and --trace-output - can have standard output",
                "Give the others a file.");
  }
  if (file_ && file_ == trace_file) {
    throw Error("the profile and the trace would both be written to " + *file_,
                "Give each a file of its own.");
  }
}

void Output::always_write_profile(const char* format, std::string file) {
  if (format_chosen_ || arguments_.has("--profile")) {
    if (format_->name != format) return;
  }
  format_ = &format_named(format);
  if (!file_ && !file.empty()) file_ = std::move(file);
}

void Output::expect_several_calls() {
  several_ = true;
  if (file_ == "-" || arguments_.text("--trace-output") == "-") {
    throw Error("standard output can hold one profile, and there are several calls",
                "Name a file, or pick one call.");
  }
}

SpanOptions Output::spans() const { return {writes_page() ? max_spans_in_page : 0}; }

void Output::print(const Profile& profile) {
  if (arguments_.has("--json")) {
    write_file("-", to_text(full_report(profile), several_ ? -1 : 2) + "\n");
  } else if (summary_) {
    announce((std::exchange(wrote_any_, true) ? "\n" : "") +
             summary(profile, metric_, arguments_.has("--explain")));
  }
  if (arguments_.has("--json") || !summary_) warn_of_doubts(profile);
}

void Output::write(const Trace& trace) {
  if (only_files_ && !writes_files()) return;
  const Profile profile = named_profile(trace, arguments_);
  const RunInfo& run = profile.run;
  if (!only_files_) print(profile);
  const auto save = [&](const std::string& file, const std::string& contents) {
    write_file(file, contents);
    if (file != "-") announce("Generated: " + printable(file) + "\n");
  };
  if (writes_trace()) {
    save(file_for(arguments_.text("--trace-output"), run.name, ".trace.json"),
         trace_to_text(trace));
  }
  if (format_ == nullptr) return;
  require_tree(run);
  save(file_for(file_, run.name, format_->suffix),
       writes_page() ? page_of(trace, profile) : format_->write(profile, metric_));
}

std::string Output::page_of(const Trace& trace, Profile profile) const {
  // A saved trace has no spans, so it is run again for them.
  const std::size_t kept = trace.profile.spans.kept.size();
  if (kept == 0 || kept > spans().most)
    profile = named_profile(with_spans(trace, spans()), arguments_);
  Listings listings = wasm_listings(trace);
  if (!arguments_.has("--no-source"))
    listings.sources = source_listings(trace, profile, SourceFor::page);
  return to_page(profile, metric_, listings);
}

void Output::announce(const std::string& text) const {
  if (only_files_ || arguments_.has("--json") || file_ == "-" ||
      arguments_.text("--trace-output") == "-") {
    static_cast<void>(std::fputs(text.c_str(), stderr));
  } else {
    write_file("-", text);
  }
}

std::string Output::file_for(const std::optional<std::string>& chosen, const std::string& name,
                             std::string_view suffix) const {
  std::string own_name = as_file_name(name) + std::string(suffix);
  if (!chosen) return own_name;
  const Path path(*chosen);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return path / own_name;
  return several_
             ? (path.parent_path() / (as_file_name(name) + "." + path.filename().string())).string()
             : *chosen;
}

void warn_of_doubts(const Profile& profile) {
  const RunInfo& run = profile.run;
  if (run.fidelity == Fidelity::differs || run.fidelity == Fidelity::incomplete) {
    warn(fmt::format("this profile is not exact ({}): {}", name_of(run.fidelity), run.cause));
  }
  for (const std::string& caveat : caveats(profile)) {
    tell((run.cost.cpu == 0 ? "warning: " : "note: ") + caveat);
  }
}

void require_tree(const RunInfo& run) {
  if (run.fidelity != Fidelity::incomplete) return;
  throw Error(
      "there is no profile of this call, because these inputs are missing: " +
          listed(run.missing, 20),
      "Give entries with --state or with earlier ledgers, and contract code with --wasm-dir.");
}

}  // namespace soroprof
