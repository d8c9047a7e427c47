#include "tools/sweep/sweep.h"

#include <unistd.h>

#include "api/local_calls.h"
#include "base/file_names.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "query/metric.h"

namespace soroprof {
namespace {

constexpr const char* how_to_vary =
    "Write --vary ARGUMENT=FIRST..LAST, or --vary CALL.repeat=FIRST..LAST for a set-up call.";

std::pair<std::string, SizeRange> sizes_in(const std::string& given) {
  const std::size_t equals = given.rfind('=');
  const std::string sizes = replaced(replaced(given.substr(equals + 1), ",", ""), "_", "");
  const std::size_t dots = sizes.find("..");
  const auto first = parse_unsigned(sizes.substr(0, dots));
  const auto last = parse_unsigned(dots == std::string::npos ? "" : sizes.substr(dots + 2));
  if (equals == std::string::npos || !first || !last || *first >= *last)
    throw Error(fmt::format("--vary cannot be '{}'", given), how_to_vary);
  return {given.substr(0, equals), {*first, *last}};
}

struct SweepCommand : Command {
  SweepRequest request;
  std::vector<std::string> varied;
  bool draws = false;
  std::string chart;
  const Metric* metric = &cpu_metric();
  std::size_t rows = 5;
  bool as_json = false;

  SweepCommand()
      : Command("sweep", "Show cost against the size of an input, and the largest that fits",
                "soroprof sweep contract.wasm --vary count=1..5000 -- collect\n"
                "soroprof sweep --scenario soroprof.toml --call pay --vary hire.repeat=1..200 "
                "--profile") {
    add_call_options(*this, request);
    options.list(
        "--vary", "NAME=FIRST..LAST",
        "A number, the length of a Vec, Bytes or String, or CALL.repeat; several grow together",
        varied);
    options.text("--call", "NAME", "The scenario's call to measure", request.name);
    options.flag("--profile", "Draw a chart, as NAME.sweep.svg", draws);
    options.output("-o,--output", "Another name for that file; - is standard output", chart);
    options.add({"--profile-metric", "METRIC", "What to rank by: cpu, memory, fee",
                 [this](const std::string& given) { metric = &cost_metric_named(given); }});
    options.number("--top", "N", "How many lines and functions to show; 0 for all [5]", rows);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    options.flag("-v,--verbose", "Name each size as it is run, as it does on a terminal",
                 is_verbose);
    add_local_ledger_options(options, request.sources);
    add_build_options(options, request.build);
    options.put_first({"--scenario"});
  }

  ExitCode run() override {
    if (varied.empty()) throw Error("nothing was given to vary", how_to_vary);
    request.range = sizes_in(varied[0]).second;
    for (const auto& [argument, range] : mapped(varied, sizes_in)) {
      if (range.first != request.range.first || range.last != request.range.last)
        throw Error("all that a sweep varies grows together, so it takes one range",
                    "Give each --vary the same FIRST..LAST.");
      if (std::ranges::count(request.varied, argument) > 0)
        throw Error(fmt::format("--vary has '{}' twice", argument), "Give it once.");
      request.varied.push_back(argument);
    }
    if (as_json) options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
    find_scenario_file(request);
    check_scenario_options(options, request);
    is_verbose = is_verbose || ::isatty(STDERR_FILENO) != 0;
    const Sweep swept = sweep_call(request, task);
    if (chart != "-")
      as_json ? print_json(sweep_json(swept, *metric)) : print(sweep_report(swept, *metric, rows));
    if (chart.empty() && draws) chart = as_file_name(swept.name) + ".sweep.svg";
    if (chart.empty()) return ExitCode::done;
    if (swept.points.empty())
      throw Error("there is no chart, because no size fits", "Start the range at a smaller size.");
    save_picture(chart, sweep_chart(swept), as_json);
    return ExitCode::done;
  }
};

const bool has_sweep = register_command<SweepCommand>(Topic::improving, 30);

}  // namespace
}  // namespace soroprof
