// Requests about a store of production traffic. A store is a SQLite file or a postgres:// URL.
#pragma once

#include "ledger/past/sources.h"
#include "monitor/alerts/alerts.h"
#include "monitor/ingest/backfill.h"

namespace soroprof {

struct IngestRequest {
  std::string store;
  Sources sources;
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
bool ingest_calls(const IngestRequest& request, const Task& task);

// Those of the last so many days that each network has calls for.
std::vector<Alert> list_alerts(const std::string& store, const CallFilter& filter,
                               std::uint64_t days, const Task& task);

// Fills a new store with generated traffic for the built-in example.
void make_demo_store(const std::string& store, std::uint64_t calls, const Task& task);

}  // namespace soroprof
