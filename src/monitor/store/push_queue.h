// The profiles that Pyroscope is still to get. They are queued in the transaction that stores their
// calls, so neither a failed push nor a kill loses one.
#pragma once

#include "monitor/store/call_writer.h"
#include "monitor/store/tree_reader.h"

namespace soroprof {

// The calls of one series and one ledger that were stored together.
struct QueuedProfile {
  StoredId id = 0;  // That of its first call.
  StoredId series = 0;
  std::uint64_t close_time = 0;
  TreeCounts trees;
  bool was_refused = false;  // In an earlier run.
};

// It needs a write transaction.
void queue_profiles(Database& database, const std::vector<WrittenCall>& calls);

// The queue as one run uses it. A profile that is refused stays queued, for the next run to try.
class PushQueue {
 public:
  explicit PushQueue(Database& database);

  // Leases up to `most` profiles. Those that have never been refused come first.
  std::vector<QueuedProfile> claim(std::size_t most, bool with_refused);
  void remove(const std::vector<QueuedProfile>& profiles);
  void set_aside(const QueuedProfile& refused);
  void give_back(const std::vector<QueuedProfile>& profiles);

 private:
  void update(const std::string& sql, const std::vector<QueuedProfile>& profiles,
              SqlValues values = {});

  Database& database_;
  std::int64_t round_;  // Each refusal is marked with the number of its run.
};

}  // namespace soroprof
