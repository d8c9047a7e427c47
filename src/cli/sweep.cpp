#include "tools/sweep/sweep.h"

#include <unistd.h>

#include "base/file_names.h"
#include "cli/command.h"
#include "cli/local_options.h"
#include "cli/output.h"
#include "cli/workload_options.h"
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
  WorkloadChoice choice;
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
                "--profile\n"
                "soroprof sweep --tests --filter swaps --call swap --vary amount=1..1000000") {
    add_call_options(*this, choice);
    add_workload_options(options, choice);
    options.list(
        "--vary", "NAME=FIRST..LAST",
        "A number, the length of a Vec, Bytes or String, or CALL.repeat; several grow together",
        varied);
    options.list("--call", "NAME", "The call to measure, by its name or its function", choice.names,
                 Takes::one);
    options.flag("--profile", "Draw a chart, as NAME.sweep.svg", draws);
    options.output("-o,--output", "Another name for that file; - is standard output", chart);
    options.add({"--profile-metric", "METRIC", "What to rank by: cpu, memory, fee",
                 [this](const std::string& given) { metric = &cost_metric_named(given); }});
    options.number("--top", "N", "How many lines and functions to show; 0 for all [5]", rows);
    options.format("--json", "Print the results as JSON, and nothing else", as_json);
    options.flag("-v,--verbose", "Name each size as it is run, as it does on a terminal",
                 is_verbose);
    add_local_ledger_options(options, choice.sources);
    add_build_options(options, choice.build);
    options.put_first({"--scenario", "--tests"});
  }

  ExitCode run() override {
    if (varied.empty()) throw Error("nothing was given to vary", how_to_vary);
    const SizeRange range = sizes_in(varied[0]).second;
    std::vector<std::string> names;
    for (const auto& [argument, its_range] : mapped(varied, sizes_in)) {
      if (its_range.first != range.first || its_range.last != range.last)
        throw Error("all that a sweep varies grows together, so it takes one range",
                    "Give each --vary the same FIRST..LAST.");
      if (std::ranges::count(names, argument) > 0)
        throw Error(fmt::format("--vary has '{}' twice", argument), "Give it once.");
      names.push_back(argument);
    }
    if (as_json) options.refuse({"--top"}, "on --json, which has every row", "Leave it out.");
    refuse_idle_workspace(options, choice);
    is_verbose = is_verbose || ::isatty(STDERR_FILENO) != 0;
    const Sweep swept = sweep(*open_given_workload(options, choice), names, range);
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
