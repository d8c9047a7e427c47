#include <algorithm>

#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/sources.h"
#include "cli/suite.h"
#include "cli/symbol_options.h"
#include "features/scenario/runner.h"

namespace soroprof {
namespace {

ExitCode bench(Arguments arguments) {
  std::string filter = arguments.text("filter").value_or("");
  if (filter.ends_with(".toml") && !arguments.has("--scenario"))
    arguments.values["--scenario"] = {std::exchange(filter, "")};
  if (!arguments.has("--scenario") && !std::filesystem::exists(default_scenario_file)) {
    throw Error(
        std::string("there is no ") + default_scenario_file + " here",
        "Write a scenario with a name on each call to measure, or give one with --scenario.");
  }
  Suite suite{
      Path(arguments.text("--scenario").value_or(default_scenario_file)).replace_extension(),
      filter};
  Scenario scenario = chosen_scenario(arguments);
  check_suite_options(arguments, suite.path);
  SymbolFinder symbols = chosen_symbols(arguments);
  const auto is_wanted = [&](const ScenarioCall& call) {
    return !call.name.empty() && call.name.find(filter) != std::string::npos;
  };
  if (std::ranges::none_of(scenario.calls, is_wanted)) return conclude_suite(arguments, suite);
  const auto world_with = [&](const DefaultSettings* defaults) {
    WorldOptions options = chosen_world(arguments);
    options.defaults = defaults;
    return world_for(scenario, options);
  };
  const World world = world_with(defaults_of_baseline(arguments, suite, world_with));
  load_code(scenario, symbols, tell);
  ReplayOptions replay = chosen_replay(arguments);
  replay.thorough = false;
  suite.failures = run_scenario(scenario, world, replay, symbols,
                                {is_wanted, [&](const ScenarioCall& call, Trace trace) {
                                   suite.calls.push_back({call.name, std::move(trace), call.limit});
                                 }});
  return conclude_suite(arguments, suite);
}

Command bench_command() {
  return {"bench", "Measure a scenario's calls against a baseline, and gate CI",
          "soroprof bench\n"
          "soroprof bench --save-baseline main\n"
          "soroprof bench swap --baseline main --check --tolerance 0.5",
          Options{{"filter", "FILTER", "Only the calls that have this in their name"},
                  {"--scenario", "FILE", "The scenario [soroprof.toml]"}} +
              suite_options() + world_options() + building_options() + symbol_options() +
              replay_options(),
          bench};
}

const Registration bench_registration(110, bench_command);

}  // namespace
}  // namespace soroprof
