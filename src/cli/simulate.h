// The command `simulate`, which `profile --xdr` is another name for.
#pragma once

#include <string>

#include "cli/command.h"

namespace soroprof {

// Those that it takes besides the envelope and the output options.
Options simulation_options();
ExitCode run_simulation(const Arguments& arguments, const std::string& envelope);

}  // namespace soroprof
