// Runs a scenario, and profiles its named calls.
#pragma once

#include <functional>

#include "engine/profiler/profiler.h"
#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "ledger/view/ledger_view.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

// Fills in each contract's code: reads its file, or builds its crate. A scenario that only
// replays traces, and names no code, gets the contracts of the workspace that it is in.
void load_code(Scenario& scenario, SymbolFinder& finder);

// What the scenario asks for, where `overrides` are silent.
LedgerOptions options_for(const Scenario& scenario, LedgerOptions overrides = {});
inline LedgerView view_for(const Scenario& scenario, LedgerOptions overrides = {}) {
  return snapshot_view(options_for(scenario, std::move(overrides)));
}

struct ScenarioCallbacks {
  // Which named calls to profile; by default all. The others still run, for their effects.
  std::function<bool(const ScenarioCall&)> wants;
  std::function<void(const ScenarioCall&, ProfiledCall)> profiled;
  // Each round of a call that fails unasked, or that goes against its `expect_error`.
  std::function<void(const ScenarioCall&, std::uint64_t round)> failed;
};

// Returns a line for each expectation that was not met. A set-up call that fails unasked throws an
// Error. Of a call that repeats, the last round is profiled.
std::vector<std::string> run_scenario(const Scenario& scenario, const LedgerView& view,
                                      const ReplayOptions& replay, SymbolFinder& finder,
                                      const ScenarioCallbacks& callbacks);

// Each of the scenario's builds replaces the contract that has its id, its name, or failing those
// most of its functions. Throws an Error if the scenario has builds and none fits.
ProfiledCall replay_saved_call(const Profiler& profiler, const Scenario& scenario,
                               const ScenarioCall& call);

// How the result goes against the call's `expect` or `expect_error`, or nothing.
std::string failed_expectation_in(const ProfiledCall& profiled, const ScenarioCall& call);

// The built-in example, examples/payroll. Its code is loaded, and its symbols are given to
// `finder`.
Scenario demo_scenario(SymbolFinder& finder);

}  // namespace soroprof
