#include "workload/scenario/runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "engine/profiler/naming.h"
#include "ledger/simulation/simulation.h"
#include "project/cargo/cargo_workspace.h"
#include "workload/scenario/scenario_state.h"

namespace soroprof {
namespace {

bool only_replays(const Scenario& scenario) {
  return !scenario.calls.empty() &&
         std::ranges::all_of(scenario.calls,
                             [](const ScenarioCall& call) { return call.trace.has_value(); });
}

class ScenarioRunner {
 public:
  ScenarioRunner(const Scenario& scenario, const LedgerView& view, const ReplayOptions& replay,
                 SymbolFinder& finder)
      : scenario_(scenario),
        view_(view),
        profiler_(replay, &finder),
        finds_risks_(replay.thorough),
        finder_(finder),
        state_(scenario, view) {}

  std::vector<std::string> run_scenario(const ScenarioCallbacks& callbacks) {
    // So that --symbols may be of a contract that only a later call reaches.
    for (const ScenarioContract& contract : scenario_.contracts) {
      if (!contract.code.empty()) symbols_of(contract.code, view_.ledger.protocol, finder_);
    }
    if (!only_replays(scenario_)) state_.deploy_contracts();
    for (const ScenarioCall& call : scenario_.calls) {
      const bool wanted = !call.name.empty() && (!callbacks.wants || callbacks.wants(call));
      if (call.trace && wanted) replay_trace(call, callbacks);
      for (std::uint64_t round = 1; round <= call.repeat; ++round) {
        located(call.origin.of("advance"), [&] { state_.advance(call.advance); });
        if (call.function.empty()) continue;
        PreparedCall prepared = state_.prepare(call, round);
        if (!wanted || round < call.repeat) {
          conclude(call, round, prepared.run(), callbacks);
          continue;
        }
        const Execution execution = profiler_.execute(prepared.invocation);
        callbacks.profiled(call, profile(call, std::move(prepared), execution));
        conclude(call, round, execution.recording->outcome, callbacks);
      }
    }
    return std::move(failed_expectations_);
  }

 private:
  void replay_trace(const ScenarioCall& call, const ScenarioCallbacks& callbacks) {
    located(call.origin.of("trace"), [&] {
      ProfiledCall profiled = replay_saved_call(profiler_, scenario_, call);
      if (const std::string failure = failed_expectation_in(profiled, call); !failure.empty())
        failed_expectations_.push_back(
            fmt::format("{}: {}: {}", call.origin.table, call.name, failure));
      callbacks.profiled(call, std::move(profiled));
    });
  }

  ProfiledCall profile(const ScenarioCall& call, PreparedCall prepared,
                       const Execution& execution) {
    CallInput input = input_in(view_, call.name, std::move(prepared.invocation));
    append(input.notes, prepared.notes);
    input.names = call.words ? names_of_files() : state_.contract_names();
    if (view_.risk_ledgers > 0 && finds_risks_)
      input.risks = find_risks(input, {.is_declared = false, .find = state_.entries()}, input,
                               view_.risk_ledgers);
    return profiler_.profile(std::move(input), execution);
  }

  // A command line gives its contract no name, and its crate may not be known.
  ContractNames names_of_files() {
    ContractNames names;
    for (const ScenarioContract& contract : scenario_.contracts) {
      if (!contract.wasm ||
          !symbols_of(contract.code, view_.ledger.protocol, finder_).crate.empty())
        continue;
      const std::string file = contract.wasm->filename().string();
      const std::string stem = file.substr(0, file.find('.'));
      if (!stem.empty() && stem.size() < 2 * hash_size)
        names[to_hex(sha256(contract.code))] = printable(stem);
    }
    return names;
  }

  void conclude(const ScenarioCall& call, std::uint64_t round, Outcome outcome,
                const ScenarioCallbacks& callbacks) {
    const std::string which =
        fmt::format("{}: {}::{}{}", call.origin.table, call.contract, call.function,
                    call.repeat > 1 ? fmt::format(", in round {}", round) : "");
    const auto [ending, unmet] = state_.conclude(call, round, std::move(outcome));
    const bool is_surprise = call.expect_error ? !unmet.empty() : !ending.passes();
    if (is_surprise && callbacks.failed) callbacks.failed(call, round);
    if (call.name.empty() && !ending.passes() && !call.expect_error && !call.expect) {
      throw Error(fmt::format("{}: this set-up call {}", which, ending.text()),
                  ending.outcome.succeeded()
                      ? "Do that work in several calls, as with `repeat`, or raise the limit with "
                        "--settings."
                      : "Give it a name to see where it stops, or expect_error if it should fail.");
    }
    if (!unmet.empty()) failed_expectations_.push_back(which + ": " + unmet);
  }

  const Scenario& scenario_;
  const LedgerView& view_;
  Profiler profiler_;
  bool finds_risks_;
  SymbolFinder& finder_;
  ScenarioState state_;
  std::vector<std::string> failed_expectations_;
};

}  // namespace

void load_code(Scenario& scenario, SymbolFinder& finder) {
  if (const auto manifest = find_manifest(scenario.folder / ".");
      manifest && only_replays(scenario) && scenario.contracts.empty()) {
    CrateOptions crates = scenario.workspace_build;
    crates.path = *manifest;
    crates.whole_workspace = true;
    for (BuiltContract& built : build_crates(crates))
      scenario.contracts.push_back({.name = built.package, .code = std::move(built.wasm)});
  }
  for (ScenarioContract& contract : scenario.contracts) {
    if (!contract.code.empty()) continue;
    located(contract.origin.of(contract.wasm ? "wasm" : "crate"), [&] {
      if (contract.wasm) contract.code = finder.load_contract(*contract.wasm);
      if (contract.crate) contract.code = build_crate(*contract.crate).wasm;
    });
  }
}

LedgerOptions options_for(const Scenario& scenario, LedgerOptions overrides) {
  if (!overrides.protocol) overrides.protocol = scenario.protocol;
  if (!overrides.settings) overrides.settings = scenario.settings;
  if (!overrides.state) overrides.state = scenario.state;
  overrides.timestamp = scenario.timestamp;
  return overrides;
}

std::vector<std::string> run_scenario(const Scenario& scenario, const LedgerView& view,
                                      const ReplayOptions& replay, SymbolFinder& finder,
                                      const ScenarioCallbacks& callbacks) {
  return ScenarioRunner(scenario, view, replay, finder).run_scenario(callbacks);
}

}  // namespace soroprof
