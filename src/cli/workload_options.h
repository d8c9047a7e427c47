// The options that choose a workload. They mean the same in every command that has them.
#pragma once

#include "cli/command.h"
#include "workload/choice/choice.h"

namespace soroprof {

// --scenario, --tests and --traces, with all the options of the tests.
void add_workload_options(Options& options, WorkloadChoice& choice);
void add_scenario_option(Options& options, WorkloadChoice& choice);
// Which tests to run, and how their calls are made again.
void add_test_options(Options& options, WorkloadChoice& choice);
// A contract, and a call after `--`. A scenario's file may stand in place of the contract.
void add_call_options(Command& command, WorkloadChoice& choice);

// Refuses the options that have no effect on this workload, and returns it, not yet loaded.
std::unique_ptr<Workload> open_given_workload(const Options& options, const WorkloadChoice& choice);
// The part of that which is for a scenario, or for a call on the command line.
void check_scenario_options(const Options& options, const WorkloadChoice& choice,
                            const Workload& workload);
// A folder with no call after it is then a workspace, and not a contract to deploy by itself.
void take_crate_as_workspace(WorkloadChoice& choice);
// For a command that has no other use for a workspace than to find its workload there.
void refuse_idle_workspace(const Options& options, const WorkloadChoice& choice);

void add_watch_option(Options& options, bool& watches);
// Calls `run` now, and again whenever the workload's files have changed.
[[noreturn]] void watch_workload(const WorkloadChoice& choice, const std::function<void()>& run);

}  // namespace soroprof
