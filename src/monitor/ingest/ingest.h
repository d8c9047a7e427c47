// One run of `ingest`: it stores the calls of each source, and then tends the store.
#pragma once

#include "ledger/past/history.h"
#include "monitor/ingest/backfill.h"

namespace soroprof {

struct IngestRequest {
  std::string store;  // A SQLite file or a postgres:// URL.
  HistorySources sources;
  std::vector<Path> traces;              // Files, or folders of them.
  std::optional<BackfillOptions> range;  // Of a server's ledgers.
  IngestOptions options;
  std::optional<std::uint64_t> days_kept;
  bool accepts_reset = false;
  ContractNames names;  // They take the place of any that the store has.
  std::optional<std::string> webhook_url;
  std::optional<std::string> pyroscope_url;
};

// Returns false if the calls were stored, but another service could not be told of them.
bool ingest_calls(const IngestRequest& request);

}  // namespace soroprof
