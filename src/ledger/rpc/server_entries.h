// A server as the source of what some ledger files do not show.
#pragma once

#include "ledger/history/file_history.h"
#include "ledger/rpc/live_network.h"

namespace soroprof {

// Nothing is asked until the result is used. That throws an Error if the server is on another
// network than the ledgers.
SupplyEntries entries_of_server(const Network& network, const FetchOptions& options);

}  // namespace soroprof
