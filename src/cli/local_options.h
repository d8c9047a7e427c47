// The options that say what to build and call locally, and in what ledger.
#pragma once

#include "api/builds.h"
#include "api/local_calls.h"
#include "cli/command.h"
#include "cli/source_options.h"

namespace soroprof {

// With `of_one_crate`, also those that could not hold for all of a scenario's crates.
void add_build_options(Options& options, BuildRequest& build, bool of_one_crate = true);
void add_settings_option(Options& options, Sources& sources);
void add_local_ledger_options(Options& options, Sources& sources,
                              Timelines timelines = Timelines::none);
// For a command that has been given only Wasm files.
void refuse_build_options(const Options& options);
// Refuses the options that have no effect on these contracts and this ledger.
void check_scenario_options(const Options& options, const ScenarioRequest& request,
                            bool is_live = false);

// A contract and a call after `--`, or a scenario's file.
void add_call_options(Command& command, ScenarioRequest& request);
// The scenario may have been given in place of a contract, or be the folder's own.
void find_scenario_file(ScenarioRequest& request);

void add_watch_option(Options& options, bool& watches);

}  // namespace soroprof
