// Everything that one host call needs. Every source of calls produces this one value.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "engine/host/ledger_entry.h"
#include "engine/host/settings.h"
#include "model/cost.h"

namespace soroprof {

struct LedgerInfo {
  std::uint32_t protocol = 0;
  std::uint32_t sequence = 0;
  std::uint64_t close_time = 0;
  std::uint32_t base_reserve = 0;
  Bytes network_id;
  std::uint64_t state_size = 0;  // Of all live Soroban state, which sets the rent.
};

// What the transaction asked for. Most of its fee is charged on these, not on what it used.
struct Declared {
  std::uint32_t instructions = 0;  // Also the call's CPU limit.
  std::uint32_t disk_read_bytes = 0;
  std::uint32_t write_bytes = 0;
  std::uint32_t archived_entries = 0;
  std::uint32_t transaction_bytes = 0;
  std::int64_t resource_fee = 0;
};

struct Invocation {
  Bytes function;                      // A HostFunction, or see ttl_operation.h.
  Bytes source;                        // An AccountId.
  std::vector<Bytes> auth;             // Each a SorobanAuthorizationEntry.
  std::vector<LedgerEntry> footprint;  // The read-only keys come first.
  Declared declared;
  LedgerInfo ledger;
  Settings settings;
  Bytes seed;

  // The most that the host lets the call use.
  [[nodiscard]] Cost budget() const {
    return {declared.instructions, static_cast<std::uint64_t>(settings.max_memory)};
  }
  // The last live ledger of a persistent entry that this call makes or restores.
  [[nodiscard]] std::uint32_t fresh_live_until() const {
    return ledger.sequence + static_cast<std::uint32_t>(settings.min_persistent_ttl) - 1;
  }
  // Null for a key that is not in the footprint.
  [[nodiscard]] const LedgerEntry* find(ByteView key) const {
    const auto found = std::ranges::find(footprint, key, &LedgerEntry::key);
    return found == footprint.end() ? nullptr : &*found;
  }
  // Empty if the key is not in the footprint, or has no entry.
  [[nodiscard]] ByteView entry_at(ByteView key) const {
    const LedgerEntry* found = find(key);
    return found == nullptr ? ByteView() : found->entry;
  }
};

}  // namespace soroprof
