// The TTLs of the entries that counted calls use. A year can have millions of extensions, so they
// are kept here, and reach the ledger only when a call is next made on it.
#pragma once

#include "base/lists.h"
#include "ledger/sandbox/local_ledger.h"

namespace soroprof {

class TtlTable {
 public:
  std::size_t slot_of(const Bytes& key) {
    const std::size_t slot = keys_(key);
    live_until_.resize(keys_.items.size());
    return slot;
  }

  // The entry's last live ledger, which the caller may change.
  std::uint32_t& live_until(std::size_t slot, LocalLedger& ledger) {
    if (!live_until_[slot]) {
      live_until_[slot] = ledger.find(keys_.items[slot]).live_until;
      loaded_.push_back(slot);
    }
    return *live_until_[slot];
  }

  void write_to(LocalLedger& ledger) {
    for (const std::size_t slot : loaded_) {
      LedgerEntry entry = ledger.find(keys_.items[slot]);
      if (entry.live_until == live_until_[slot]) continue;
      entry.live_until = live_until_[slot].value_or(0);
      ledger.put(std::move(entry));
    }
    forget();
  }

  void forget() {
    for (const std::size_t slot : loaded_) live_until_[slot].reset();
    loaded_.clear();
  }

 private:
  Interner<Bytes> keys_;
  std::vector<std::optional<std::uint32_t>> live_until_;
  std::vector<std::size_t> loaded_;
};

}  // namespace soroprof
