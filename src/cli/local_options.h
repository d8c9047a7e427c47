// The options that say what to call locally, and in what ledger.
#pragma once

#include "cli/command.h"
#include "features/scenario/scenario.h"
#include "state/sandbox/world.h"

namespace soroprof {

// A folder or a Cargo.toml, and so not a Wasm file.
bool is_crate(const Path& path);
Options crate_options();
// Those of them that can hold for all of a scenario's crates.
Options building_options();
CrateOptions chosen_crate(const Arguments& arguments, const Path& path);

Options world_options();
WorldOptions chosen_world(const Arguments& arguments);

// A contract and a call after `--`, or a scenario's file.
Options call_options();
// A call on the command line is a scenario of one contract and one call, named after its function.
Scenario chosen_scenario(const Arguments& arguments);

}  // namespace soroprof
