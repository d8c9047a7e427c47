// Runs a scenario, and profiles its named calls.
#pragma once

#include <functional>

#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "features/scenario/scenario.h"
#include "formats/trace/trace.h"
#include "state/sandbox/world.h"

namespace soroprof {

// Fills in each contract's code: reads its file, or builds its crate. A scenario that only
// replays traces, and names no code, gets the contracts of the workspace that it is in.
void load_code(Scenario& scenario, SymbolFinder& finder, const Tell& tell);

// What the scenario asks for, where `overrides` are silent.
World world_for(const Scenario& scenario, WorldOptions overrides = {});

// A local call that has not been run yet, with what a report says of its world.
Trace trace_in(const World& world, const std::string& name, Invocation invocation);

struct ScenarioCallbacks {
  // Which named calls to profile; by default all. The others still run, for their effects.
  std::function<bool(const ScenarioCall&)> wants;
  std::function<void(const ScenarioCall&, Trace)> profiled;
};

// Returns a line for each expectation that was not met. A set-up call that fails unasked throws an
// Error. Of a call that repeats, the last round is profiled.
std::vector<std::string> run_scenario(const Scenario& scenario, const World& world,
                                      const ReplayOptions& replay, SymbolFinder& finder,
                                      const ScenarioCallbacks& callbacks);

}  // namespace soroprof
