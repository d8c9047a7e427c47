// Ranges of ledgers that workers share. A worker holds a range on a lease, which each of its writes
// renews; when that runs out, another goes on from the last ledger written.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "monitor/store/database.h"
#include "monitor/store/lease.h"
#include "monitor/trends/traffic.h"

namespace soroprof {

// The last ledger of a range that is followed for ever.
inline constexpr std::uint32_t no_last_ledger = UINT32_MAX;

// Workers with the same job do not repeat each other's work.
struct IngestJob {
  std::string passphrase;
  std::set<std::string> contracts;  // Empty for every call.
};

struct LedgerClaim {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t next = 0;
};

class WorkQueue {
 public:
  WorkQueue(Database& database, const IngestJob& job, std::uint64_t lease_seconds,
            std::string worker = this_worker());

  // Cuts the range at multiples of `size`, and makes it the one that this worker helps with.
  void plan(std::uint32_t first, std::uint32_t last, std::uint32_t size);
  // If the job was last followed from the same `first`, it goes on from where that got to.
  void follow_from(std::uint32_t first);
  // Goes on with the range that was last followed, from no earlier than `next`.
  void follow_on_from(std::uint32_t next);

  // Empty if every range is done, or held by a worker that is alive.
  std::optional<LedgerClaim> claim();
  // In the transaction that stores the calls before `claim.next`. Returns false if another worker
  // has taken the range over.
  bool advance(const LedgerClaim& claim);
  // How many ledgers of the range no worker has stored yet.
  std::uint64_t ledgers_left();

 private:
  Database& database_;
  StoredId job_;
  std::uint64_t lease_seconds_;
  std::string worker_;
  std::uint32_t first_ = 0;
  std::uint32_t last_ = 0;
};

}  // namespace soroprof
