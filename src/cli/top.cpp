#include "formats/text/top.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "cli/sources.h"
#include "cli/view.h"
#include "engine/symbols/source_text.h"
#include "formats/json/json_report.h"
#include "formats/text/annotated_source.h"
#include "formats/text/summary.h"

namespace soroprof {
namespace {

std::string table(const Profile& profile, const Symbols& symbols, const Arguments& arguments) {
  if (arguments.has("--explain")) return summary(profile, chosen_metric(arguments), true);
  if (const auto function = arguments.text("--source")) {
    return annotated_source(profile, chosen_metric(arguments), *function, [&](const Frame& frame) {
      return local_source(symbols.at(frame.wasm), frame.file);
    });
  }
  const Ranking ranking{&chosen_metric(arguments),
                        arguments.number("--limit").value_or(Ranking().rows),
                        arguments.has("--total")};
  if (!arguments.has("--lines")) return top_functions(profile, ranking);
  std::string lines = top_lines(profile, ranking);
  if (lines.empty() && total_of(profile, *ranking.metric) > 0) {
    throw Error(
        "none of this trace's cost has a source line",
        "Run it again with the contract's debug build: soroprof debug TRACE --symbols DEBUG.wasm");
  }
  return lines;
}

ExitCode top(const Arguments& arguments) {
  const Metric& metric = chosen_metric(arguments);
  const Trace trace = read_trace(chosen_trace(arguments));
  const Profile profile = named_profile(trace, arguments);
  warn_of_doubts(profile);
  if (arguments.has("--json")) {
    write_file("-", to_text(full_report(profile), 2) + "\n");
    return ExitCode::done;
  }
  require_tree(profile.run);
  write_file(
      "-", fmt::format("{}: {} {} ({})\n\n{}", profile.run.call, grouped(total_of(profile, metric)),
                       metric.label, name_of(profile.run.fidelity),
                       table(profile, trace.symbols, arguments)));
  return ExitCode::done;
}

Command top_command() {
  return {"top", "Rank the frames or the lines of a trace", "soroprof top swap.trace.json --lines",
          trace_options() + view_options() +
              Options{{"-n,--limit", "N", "How many rows to print, or 0 for all [20]"},
                      {"--total", "", "Rank by cost with callees, not by own cost"},
                      {"--lines", "", "Rank source lines"},
                      {"--source", "FUNCTION",
                       "Print that function's source, with the cost of each line"},
                      {"--json", "", "Print the report as JSON"}},
          top};
}

const Registration top_registration(80, top_command);

}  // namespace
}  // namespace soroprof
