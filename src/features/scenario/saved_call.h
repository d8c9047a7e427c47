// A scenario's call that is a saved trace: a past call, replayed on today's builds.
#pragma once

#include "engine/profiler/profiler.h"
#include "features/scenario/scenario.h"

namespace soroprof {

// Each of the scenario's builds replaces the contract that has its id, its name, or failing those
// most of its functions. Throws an Error if the scenario has builds and none fits.
ProfiledCall replay_saved_call(const Profiler& profiler, const Scenario& scenario,
                               const ScenarioCall& call);

// How the result goes against the call's `expect` or `expect_error`, or nothing.
std::string failed_expectation_in(const ProfiledCall& profiled, const ScenarioCall& call);

}  // namespace soroprof
