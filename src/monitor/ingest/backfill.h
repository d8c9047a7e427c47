// Ingests a range of a server's ledgers, or follows it, together with any other workers.
#pragma once

#include "ledger/history/file_history.h"
#include "ledger/rpc/rpc_client.h"
#include "monitor/ingest/ingester.h"

namespace soroprof {

struct BackfillOptions {
  std::optional<std::uint32_t> first;
  std::optional<std::uint32_t> last;  // By default the latest.
  bool follow = false;
  std::uint32_t ledgers_per_batch = 1000;
  std::uint64_t lease_seconds = 60;
};

// Returns once every ledger of the range is stored, by whichever worker. Of `files`, the settings
// and the Wasm folder fill in for what the server cannot show. Throws NetworkReset, and notes that
// in the store.
void backfill(Ingester& ingester, const Network& network, const FetchOptions& fetching,
              const FileSources& files, const BackfillOptions& options);

}  // namespace soroprof
