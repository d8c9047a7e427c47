// What `simulate` shares with `profile --xdr`, which does the same.
#pragma once

#include "cli/options.h"
#include "engine/profiler/profiler.h"
#include "ledger/past/sources.h"

namespace soroprof {

// Where a transaction that has not been sent is run.
void add_simulation_options(Options& options, Sources& sources);
void check_simulation_options(const Options& options, const Sources& sources);

// `envelope` is the XDR of a host call.
ProfiledCall simulate_transaction(const Sources& sources, ByteView envelope);

}  // namespace soroprof
