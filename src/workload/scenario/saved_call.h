// A scenario's calls that replay a trace.
#pragma once

#include "engine/profiler/profiler.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

// Each of the scenario's builds replaces the contract that has its id, its name, or failing those
// most of its functions. Throws an Error if the scenario has builds and none fits.
ProfiledCall replay_saved_call(const Profiler& profiler, const Scenario& scenario,
                               const ScenarioCall& call);

// How the result goes against the call's `expect` or `expect_error`, or nothing.
std::string failed_expectation_in(const ProfiledCall& profiled, const ScenarioCall& call);

// A scenario that replays these traces. A folder stands for all those in it.
Scenario scenario_of_traces(const std::vector<Path>& paths);

}  // namespace soroprof
