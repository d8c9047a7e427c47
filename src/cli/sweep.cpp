#include "features/sweep/sweep.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"
#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"
#include "features/scenario/runner.h"
#include "features/sweep/sweep_report.h"

namespace soroprof {
namespace {

std::pair<std::string, SizeRange> chosen_sizes(const Arguments& arguments) {
  const char* remedy =
      "Write --vary ARGUMENT=FIRST..LAST, or --vary CALL.repeat=FIRST..LAST for a set-up call.";
  if (arguments.all("--vary").size() != 1) throw Error("a sweep varies just one thing", remedy);
  const std::string given = arguments.all("--vary")[0];
  const std::size_t equals = given.rfind('=');
  const std::string sizes = replaced(replaced(given.substr(equals + 1), ",", ""), "_", "");
  const std::size_t dots = sizes.find("..");
  const auto first = parse_unsigned(sizes.substr(0, dots));
  const auto last = parse_unsigned(dots == std::string::npos ? "" : sizes.substr(dots + 2));
  if (equals == std::string::npos || !first || !last || *first >= *last)
    throw Error(fmt::format("--vary cannot be '{}'", given), remedy);
  return {given.substr(0, equals), {*first, *last}};
}

// Leaves the call to measure as the scenario's last.
void end_at_call(Scenario& scenario, const Arguments& arguments) {
  std::vector<std::string> names;
  for (const ScenarioCall& call : scenario.calls) {
    if (!call.name.empty()) names.push_back(call.name);
  }
  if (names.empty())
    throw Error("there is no call to measure",
                "Name a function after `--`, or give a call of the scenario a name.");
  const std::string name = arguments.text("--call").value_or(names.size() == 1 ? names[0] : "");
  if (std::ranges::count(names, name) == 0) {
    throw Error(name.empty() ? "the scenario has several named calls"
                             : fmt::format("no call is named '{}'", name),
                "Pick one with --call: " + listed(names, 30) + ".");
  }
  scenario.calls.erase(std::ranges::find(scenario.calls, name, &ScenarioCall::name) + 1,
                       scenario.calls.end());
}

ExitCode run_sweep(const Arguments& arguments) {
  const auto [name, range] = chosen_sizes(arguments);
  const Measure& measure = measure_named(arguments.text("--profile-metric").value_or("cpu"));
  const std::size_t rows = arguments.number("--top").value_or(5);
  const bool is_json = arguments.has("--json");
  std::string chart = arguments.text("--output").value_or("");
  if (is_json && chart == "-")
    throw Error("only one of --json and -o - can have standard output", "Give the chart a file.");
  SymbolFinder symbols = chosen_symbols(arguments);
  Scenario scenario = chosen_scenario(arguments);
  end_at_call(scenario, arguments);
  if (chart.empty() && arguments.has("--profile")) {
    chart = scenario.calls.back().name.substr(0, 150);
    std::ranges::replace_if(
        chart, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; },
        '_');
    chart += ".sweep.svg";
  }
  const World world = world_for(scenario, chosen_world(arguments));
  load_code(scenario, symbols, tell);
  const Tell progress = [&](const std::string& line) {
    if (arguments.has("--verbose") || ::isatty(STDERR_FILENO) != 0) tell(line);
  };
  const Sweep swept = sweep(Variation(std::move(scenario), world, name), range, world,
                            chosen_replay(arguments), symbols, progress);
  if (chart != "-")
    write_file("-", is_json ? to_text(sweep_json(swept, measure), 2) + "\n"
                            : sweep_text(swept, measure, rows));
  if (chart.empty()) return ExitCode::done;
  if (swept.points.empty())
    throw Error("there is no chart, because no size fits", "Start the range at a smaller size.");
  write_file(chart, sweep_chart(swept));
  if (is_json) {
    tell("Generated: " + chart);
  } else if (chart != "-") {
    write_file("-", "\nGenerated: " + printable(chart) + "\n");
  }
  return ExitCode::done;
}

Command sweep_command() {
  return {
      "sweep",
      "Show cost against the size of an input, and the largest that fits",
      "soroprof sweep contract.wasm --vary count=1..5000 -- collect\n"
      "soroprof sweep --scenario soroprof.toml --call pay --vary hire.repeat=1..200 --profile",
      call_options() +
          Options{{"--vary", "NAME=FIRST..LAST",
                   "A number, the length of a Vec, Bytes or String, or CALL.repeat"},
                  {"--call", "NAME", "The scenario's call to measure"},
                  {"--profile", "", "Draw a chart, as NAME.sweep.svg"},
                  {"-o,--output", "FILE", "Another name for that file; - is standard output"},
                  {"--profile-metric", "METRIC", "What to rank by: cpu, memory, fee"},
                  {"--top", "N", "How many lines and functions to show; 0 for all [5]"},
                  {"--json", "", "Print the results as JSON, and nothing else"},
                  {"-v,--verbose", "", "Name each size as it is run, as it does on a terminal"}} +
          world_options() + crate_options() + symbol_options() + replay_options(),
      run_sweep,
      {},
      true};
}

const Registration sweep_registration(120, sweep_command);

}  // namespace
}  // namespace soroprof
