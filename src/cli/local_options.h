// The options that say how to build contracts, and in what ledger to call them.
#pragma once

#include "cli/source_options.h"
#include "project/cargo/build_request.h"

namespace soroprof {

void add_build_options(Options& options, BuildRequest& build);
void add_settings_option(Options& options, Sources& sources);
void add_local_ledger_options(Options& options, Sources& sources,
                              Timelines timelines = Timelines::none);
// For a command that has been given only Wasm files.
void refuse_build_options(const Options& options);

}  // namespace soroprof
