// What `simulate` shares with `profile --xdr`, which does the same.
#pragma once

#include "cli/options.h"
#include "cli/output.h"
#include "ledger/past/sources.h"

namespace soroprof {

// Where a transaction that has not been sent is run.
void add_simulation_options(Options& options, Sources& sources);

// Checks those options, simulates `envelope` as read_envelope takes it, and writes the result.
void simulate_envelope(const std::string& envelope, const Options& options, Sources& sources,
                       Output& output);

}  // namespace soroprof
