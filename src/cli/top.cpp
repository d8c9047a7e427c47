#include "base/files.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/source_options.h"
#include "engine/profiler/profiler.h"
#include "engine/symbols/source_text.h"
#include "formats/json/json_report.h"
#include "formats/render/render.h"
#include "formats/text/summary.h"
#include "model/frame.h"
#include "model/profile.h"

namespace soroprof {
namespace {

struct TopCommand : Command {
  std::optional<Path> trace;
  ViewRequest view;
  bool explains = false;
  Ranking ranking;
  bool of_lines = false;
  std::optional<std::string> function;
  bool as_json = false;

  TopCommand()
      : Command("top", "Rank the frames or the lines of a trace",
                "soroprof top swap.trace.json --lines") {
    add_trace_options(options, trace);
    add_view_options(options, view, explains);
    options.number("-n,--limit", "N", "How many rows to print, or 0 for all [20]", ranking.rows);
    options.flag("--total", "Rank by cost with callees, not by own cost", ranking.by_total);
    options.flag("--lines", "Rank source lines", of_lines);
    options.text("--source", "FUNCTION", "Print that function's source, with the cost of each line",
                 function);
    options.flag("--json", "Print the report as JSON", as_json);
  }

  ExitCode run() override {
    check_options();
    const ProfiledCall call = read_given_trace(options, trace);
    const Profile profile = view_call(call, view);
    warn_of_doubts(profile);
    if (as_json) {
      print_json(full_report(profile));
      return ExitCode::done;
    }
    require_tree(profile.run);
    ranking.metric = view.metric;
    Document report;
    report.heading(
        fmt::format("{}: {} {} ({})", profile.run.call, grouped(total_of(profile, *view.metric)),
                    view.metric->label,
                    profile.run.is_local() ? "measured here" : name_of(profile.run.fidelity)));
    if (explains) {
      report.add(soroprof::summary(profile, *view.metric, true));
    } else if (function) {
      report.add(annotated_source(profile, *view.metric, *function, [&](const Frame& frame) {
        return local_source(call.symbols().at(frame.wasm), frame.file.path);
      }));
    } else {
      report.add(ranked(profile));
    }
    print(report);
    return ExitCode::done;
  }

  void check_options() const {
    const std::string remedy = "Give one of them.";
    if (as_json) {
      options.refuse({"--limit", "--total", "--lines", "--source"}, "on --json, which has it all",
                     remedy);
    } else if (explains) {
      options.refuse({"--limit", "--total", "--lines", "--source"}, "with --explain", remedy);
    } else {
      options.refuse({"--calls-per-day"}, "where there is no advice", "Add --explain.");
      if (function) options.refuse({"--limit", "--total", "--lines"}, "with --source", remedy);
    }
  }

  [[nodiscard]] Table ranked(const Profile& profile) const {
    if (!of_lines) return top_functions(profile, ranking);
    Table lines = top_lines(profile, ranking);
    if (lines.rows.empty() && total_of(profile, *view.metric) > 0)
      throw Error("none of this trace's cost has a source line",
                  "Run it again with the contract's debug build: soroprof debug TRACE --symbols "
                  "DEBUG.wasm");
    return lines;
  }
};

const bool has_top = register_command<TopCommand>(Topic::traces, 10);

}  // namespace
}  // namespace soroprof
