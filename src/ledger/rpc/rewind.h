// Finds an entry as it was when a past ledger opened. Each value names the ledger that wrote it,
// and that ledger shows the value before. So today's value leads back, one write at a time. The
// walk can start from any write after the past ledger, so for a busy entry it first looks for a
// write near to that ledger.
#pragma once

#include <set>

#include "ledger/rpc/live_network.h"

namespace soroprof {

enum class Effort : std::uint8_t { quick, thorough };

class Rewinder {
 public:
  // It reads at most `most_ledgers`, for all keys together.
  Rewinder(LiveNetwork& network, const LedgerHeader& past, std::uint32_t most_ledgers)
      : network_(network),
        sequence_(past.sequence),
        close_time_(past.close_time),
        most_ledgers_(most_ledgers) {}

  // With Effort::quick it follows only a few writes. If it cannot reach the past ledger, it returns
  // the oldest value that it saw, as a guess.
  std::optional<LedgerEntry> rewind(const Bytes& key, Effort effort);
  // Whether `rewind` has passed a ledger in which the entry was restored.
  [[nodiscard]] bool was_restored(const Bytes& key) const { return restored_.contains(key); }

 private:
  // What one ledger shows of a key.
  struct Sighting {
    std::uint32_t ledger = 0;
    std::uint64_t close_time = 0;  // 0 if the ledger is out of reach.
    std::optional<Change> first_change;
  };

  std::optional<LedgerEntry> follow_writes(const Bytes& key, Bytes entry, Effort effort);
  // `left` is the value that the ledger is known to have written, if any. A cached ledger is
  // checked against it.
  Sighting look_in(std::uint32_t sequence, const Bytes& key, LedgerRange nearby = {},
                   const Bytes& left = {});

  // Each gives a value that the entry had soon after our ledger, or nothing. `writes` are its
  // latest few, the newest first.
  Bytes value_near(const Bytes& key, const std::vector<Sighting>& writes);
  Bytes value_at_events(const Bytes& key);
  Bytes value_on_schedule(const Bytes& key, const std::vector<Sighting>& writes);
  Bytes value_in(std::uint32_t sequence, const Bytes& key, LedgerRange nearby = {});

  LiveNetwork& network_;
  std::uint32_t sequence_;
  std::uint64_t close_time_;
  std::uint32_t most_ledgers_;
  std::set<std::uint32_t> visited_;
  std::set<Bytes> restored_;
  std::map<Bytes, std::optional<LedgerEntry>> thorough_results_;
};

}  // namespace soroprof
