// How far ingest has got, for those who monitor it.
#pragma once

#include "monitor/store/database.h"

namespace soroprof {

struct StoredProgress {
  std::uint64_t calls = 0;  // Ever ingested, by all workers.
  std::uint64_t exact = 0;  // Of those.
  // The newest ledger that has been read, whether or not it had a call to keep.
  std::uint64_t ledger = 0;
  std::uint64_t close_time = 0;
  std::uint64_t written = 0;  // When a worker last wrote, in Unix seconds.
};

// Within a write transaction. It adds the counts, and keeps the newer ledger.
void add_progress(Database& database, const StoredProgress& batch);
StoredProgress read_progress(Database& database);
// How many networks ingest has stopped reading, because they were reset.
std::uint64_t networks_reset(Database& database);

}  // namespace soroprof
