// An entry as it was when a past ledger opened. Each value names the ledger that wrote it, and that
// ledger shows the value before: so today's leads back, one change at a time.
#pragma once

#include <set>

#include "state/rpc/live_network.h"

namespace soroprof {

class Rewinder {
 public:
  Rewinder(LiveNetwork& network, std::uint32_t sequence) : network_(network), sequence_(sequence) {}

  // Follows at most `steps` changes, and then offers the oldest value that it saw.
  std::optional<LedgerEntry> rewind(const Bytes& key, std::uint32_t steps);
  // Whether `rewind` has passed a ledger in which the entry was restored.
  [[nodiscard]] bool was_restored(const Bytes& key) const { return restored_.contains(key); }

 private:
  // The first change to the key in the ledger that wrote `entry`; null if that is out of reach.
  const Change* change_before(const Bytes& key, const Bytes& entry);

  LiveNetwork& network_;
  std::uint32_t sequence_;
  std::set<std::uint32_t> visited_;
  std::set<Bytes> restored_;
};

}  // namespace soroprof
