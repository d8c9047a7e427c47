#include "cli/output.h"

#include <cstdio>
#include <utility>

#include "analysis/code_advice.h"
#include "base/json.h"
#include "base/output_file.h"
#include "base/task.h"
#include "engine/symbols/local_paths.h"
#include "formats/flamegraph/page_file.h"
#include "formats/json/json_report.h"
#include "formats/text/advice_text.h"
#include "formats/text/phrases.h"
#include "formats/text/summary.h"
#include "formats/trace/trace.h"
#include "model/rate.h"

namespace soroprof {

void save_picture(const Path& file, const std::string& contents, bool output_is_data) {
  write_output(file, contents);
  if (output_is_data) return tell("Generated: " + file.string());
  if (file != "-") write_file("-", "\nGenerated: " + printable(file.string()) + "\n");
}

void warn_of_doubts(const Profile& profile) {
  const RunInfo& run = profile.run;
  if (run.fidelity == Fidelity::differs || run.fidelity == Fidelity::incomplete) {
    warn(fmt::format("this profile is not exact ({}): {}", name_of(run.fidelity), run.cause));
  }
  for (const std::string& caveat : caveats(profile)) {
    tell((run.has_cost() && run.cost.cpu == 0 ? "warning: " : "note: ") + caveat);
  }
}

void add_view_options(Options& options, ViewRequest& view, bool& explains) {
  options.add({"--profile-metric", "METRIC", "What to draw and rank by: " + names_in(all_metrics()),
               [&](const std::string& name) {
                 view.metric = &metric_named(name);
                 view.metric_is_chosen = true;
               }});
  options.flag("--all-frames", "Show every frame of core, soroban_sdk and other libraries",
               view.library_frames, LibraryFrames::all);
  options.flag("--explain",
               "Also print the stack, the frames, and every limit, key and piece of advice",
               explains);
  options.add({"--calls-per-day", "N", "Rank advice by what it saves in a year of such calls",
               [&](const std::string& given) {
                 view.calls_per_day = Rate::parse(given, "--calls-per-day").per_day();
               }});
}

void Output::add_options(Options& options) {
  options.group(OptionGroup::output, [&] {
    options.flag("--profile", "Write the profile to a file, by default NAME.flamegraph.html",
                 writes_profile);
    options.add({"--profile-format", "FORMAT", "The file's format: " + names_in(all_formats()),
                 [this](const std::string& name) { format = &format_named(name); }});
    options.output("-o,--output", "Another name for that file; - is standard output", file);
    options.flag("--no-source", "Leave your source text out of the page and the report",
                 view_.with_source, false);
    options.format("--json", "Print the report as JSON, and nothing else", as_json);
    options.flag("--generate-trace", "Save the run as NAME.trace.json", writes_trace_);
    options.output("--trace-output", "Save the run under this name", trace_file_);
    add_view_options(options, view_, explains_);
  });
}

SpanOptions Output::prepare() {
  if (format == nullptr && file) format = format_of_file(*file);
  if (format == nullptr && (file || writes_profile)) format = &format_named("html");
  return {format != nullptr && format->write == to_html ? max_spans_in_page : 0};
}

void Output::begin_again() {
  view_.page_refreshes = true;
  is_first_ = true;
  names_ = {};
  advice_ = {};
}

void Output::expect_several_calls() {
  several_ = true;
  if (file == "-" || trace_file_ == "-")
    throw Error("standard output can hold one profile, and there are several calls",
                "Name a file, or pick one call.");
}

void Output::print(const Profile& profile, const Json& more) {
  if (as_json) {
    Json report = full_report(profile);
    report.update(more);
    write_file("-", to_text(report, several_ ? -1 : 2) + "\n");
  }
  if (as_json || !shows_summary) {
    if (warns) warn_of_doubts(profile);
  } else {
    announce((std::exchange(is_first_, false) ? "" : "\n") +
             summary(profile, summary_metric(view_, profile), explains_).text());
    if (several_) advice_.add(profile, profile.run.name, profile.calls_per_day);
  }
}

void Output::write(const ProfiledCall& call, const Json& more, double calls_per_day) {
  ViewRequest view = view_;
  if (view.calls_per_day == 0) view.calls_per_day = calls_per_day;
  if (!only_files) print(view_call(call, view), more);
  const std::string name = names_.unused(call.profile.run.name);
  // A changed call gets its own suffix, so that its trace does not overwrite that of the original.
  const bool is_what_if = call.input && !call.input->alteration.empty();
  if (writes_trace_ || trace_file_) {
    save(trace_file_, name, is_what_if ? ".what-if.trace.json" : ".trace.json",
         trace_to_text(call));
    remember_workspaces(call.symbols());
  }
  if (format != nullptr) save(file, name, format->suffix, render_call(call, view, *format));
}

void Output::write_summed_advice(Workload& workload) {
  if (advice_.has_rates()) advice_.add_for_code(advice_on_code(workload));
  write_after(summed_advice_report(advice_.ranked(), explains_ ? 0 : 3));
}

void Output::write_after(const Document& more) const {
  if (!more.empty()) announce("\n" + more.text());
}

void Output::announce(const std::string& text) const {
  if (only_files || as_json || file == "-" || trace_file_ == "-") {
    static_cast<void>(std::fputs(text.c_str(), stderr));
  } else {
    write_file("-", text);
  }
}

void Output::save(const std::optional<std::string>& chosen, const std::string& name,
                  std::string_view suffix, const std::string& contents) const {
  Path path = chosen.value_or("");
  if (!chosen || is_folder(path)) {
    const Path folder = path;
    path /= name + std::string(suffix);
    // The user did not choose this name, so if an input has it, we choose another and do not fail.
    for (int number = 2; was_read(path); ++number)
      path = folder / fmt::format("{}-{}{}", name, number, suffix);
  } else if (several_) {
    path.replace_filename(name + "." + path.filename().string());
  }
  write_page(path, contents, view_.page_refreshes && suffix == format_named("html").suffix);
  if (path != "-") announce("Generated: " + printable(path.string()) + "\n");
}

}  // namespace soroprof
