// The ledger's entries as they stand at one moment, as far as any source has shown them.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "ledger/history/ledger.h"

namespace soroprof {

struct EntryHistory {
  Bytes entry;  // Empty when the key is known to have none.
  // Whether it has been moved to the hot archive; unknown for one whose past we have not seen.
  std::optional<bool> evicted;
  // The ledger in which it entered the live state, or 0. Code is cached from the ledger after.
  std::uint32_t live_since = 0;
  bool maybe_stayed_live = false;  // It was restored in `live_since`, and may never have left.
};

class LedgerState {
 public:
  // Null when no source has shown the key. TTLs are entries too.
  [[nodiscard]] const EntryHistory* find(const Bytes& key) const;
  // Whether its value is known, and its TTL too if it has one.
  [[nodiscard]] bool knows_with_ttl(const Bytes& key) const;
  // Whether a ledger changes the key without showing what it held before.
  [[nodiscard]] bool has_lost(const Bytes& key) const { return lost_.contains(key); }
  // Sets what the key held at the start, unless that is already known.
  void assume(const Bytes& key, Bytes entry);
  void assume_live_until(const Bytes& key, std::uint32_t live_until);

  // Learns what each key held before its first change. Call it for each ledger, before `apply`.
  void look_ahead(const Ledger& ledger);

  // Calls `before_call` with each host call's index, while the state is as that call saw it.
  void apply(const Ledger& ledger, const std::function<void(std::size_t)>& before_call);

  // The protocol, base reserve and state size that the transactions of `ledger` ran under.
  [[nodiscard]] LedgerInfo info_for(const Ledger& ledger) const;
  // The ConfigSettingEntry ledger entries, by key, and a number that changes whenever they do.
  [[nodiscard]] const std::map<Bytes, Bytes>& settings() const { return settings_; }
  [[nodiscard]] std::uint64_t settings_revision() const { return settings_revision_; }

 private:
  void note_setting(const Bytes& key, const Bytes& entry);
  void apply(const Change& change, std::uint32_t sequence);
  void apply_operation(const Transaction& transaction, std::uint32_t sequence);
  void reveal_extension(const Bytes& ttl_key);
  void end_stage();

  std::unordered_map<Bytes, EntryHistory> entries_;
  std::unordered_set<Bytes> lost_;  // Keys whose first change does not show their earlier value.
  // TTLs extended through a read-only key, which the rest of the parallel stage does not see.
  std::unordered_map<Bytes, Bytes> hidden_extensions_;
  std::map<Bytes, Bytes> settings_;
  std::uint64_t settings_revision_ = 0;
  std::optional<LedgerInfo> last_;
};

}  // namespace soroprof
