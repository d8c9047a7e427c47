#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/output.h"
#include "cli/run_world.h"
#include "cli/sources.h"
#include "cli/symbol_options.h"
#include "features/scenario/call_arguments.h"
#include "features/scenario/runner.h"
#include "features/scenario/scenario_state.h"

namespace soroprof {
namespace {

bool is_help(const std::string& word) { return word == "--help" || word == "-h"; }

// Returns whether the command line asked for the contract's help, and not for a call.
bool print_help(const Scenario& scenario, const World& world) {
  if (scenario.calls.empty() || !scenario.calls[0].words) return false;
  const ScenarioCall& call = scenario.calls[0];
  const bool of_function = std::ranges::any_of(*call.words, is_help);
  if (!call.function.empty() && !is_help(call.function) && !of_function) return false;
  ScenarioState state(scenario, world);
  const std::string help =
      contract_help(state.spec_of(call.contract), of_function ? call.function : "");
  if (call.function.empty())
    throw Error("no function was given", "Name one after `--`.\n" + std::string(trimmed(help)));
  write_file("-", help);
  return true;
}

std::vector<std::string> names_to_profile(const Scenario& scenario, const Arguments& arguments) {
  std::vector<std::string> names;
  for (const ScenarioCall& call : scenario.calls) {
    if (!call.name.empty()) names.push_back(call.name);
  }
  if (names.empty())
    throw Error("no call in the scenario has a name, so there is nothing to profile",
                "Add name = \"…\" to each call to profile.");
  for (const std::string& name : arguments.all("--call")) {
    if (std::ranges::count(names, name) == 0)
      throw Error(fmt::format("no call is named '{}'", name),
                  "There are " + listed(names, 30) + ".");
  }
  return arguments.has("--call") ? arguments.all("--call") : names;
}

ExitCode run(const Arguments& arguments) {
  Output output(arguments);
  SymbolFinder symbols = chosen_symbols(arguments);
  Scenario scenario = chosen_scenario(arguments);
  // A mistake is found before anything is compiled. A command line may yet ask for help.
  if (scenario.calls.empty() || !scenario.calls[0].words) names_to_profile(scenario, arguments);
  const RunWorld start(arguments, scenario);
  const World& world = start.world();
  load_code(scenario, symbols, tell);
  if (print_help(scenario, world)) return ExitCode::done;

  const std::vector<std::string> names = names_to_profile(scenario, arguments);
  if (names.size() > 1) output.expect_several_calls();
  const ScenarioCallbacks callbacks{
      [&](const ScenarioCall& call) { return std::ranges::count(names, call.name) > 0; },
      [&](const ScenarioCall&, const Trace& trace) { output.write(trace); }};
  const auto failed_expectations =
      run_scenario(scenario, world, chosen_replay(arguments, output.spans()), symbols, callbacks);
  start.save_state();
  for (const std::string& failure : failed_expectations) tell("failed: " + failure);
  return failed_expectations.empty() ? ExitCode::done : ExitCode::check_failed;
}

Command run_command() {
  return {
      "run",
      "Profile a local call, or the calls of a scenario",
      "soroprof run token.wasm --profile --constructor admin=alice -- mint --to bob --amount 5\n"
      "soroprof run token.wasm -- --help\n"
      "soroprof run --id token --network testnet -- balance --id alice\n"
      "soroprof run --scenario soroprof.toml --profile",
      call_options() +
          Options{
              {"--call", "NAME", "Profile only this call of the scenario", Takes::one_each_time}} +
          world_options() + live_options() + crate_options() + symbol_options() + output_options() +
          replay_options(),
      run,
      {},
      true};
}

const Registration run_registration(40, run_command);

}  // namespace
}  // namespace soroprof
