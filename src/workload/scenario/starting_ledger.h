// The ledger on which a scenario starts.
#pragma once

#include "ledger/past/sources.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

// What the scenario asks for, where `overrides` are silent.
LedgerOptions options_for(const Scenario& scenario, LedgerOptions overrides = {});

// A ledger in memory, a snapshot, or the network's present state. With `is_live`, the scenario's
// names can be stellar-cli's, and their addresses are put into it.
LedgerView starting_ledger(Scenario& scenario, const Sources& sources, bool is_live);

}  // namespace soroprof
