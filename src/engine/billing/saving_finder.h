// What the searches for fee savings share. Each makes its changes to one copy of the call, and
// prices them on top of those before, so no two savings count the same cost.
#pragma once

#include <functional>

#include "engine/billing/priced_call.h"
#include "model/profile.h"
#include "stellar/value.h"

namespace soroprof {

// Fewer bytes than this are not worth a change.
inline constexpr std::uint64_t least_spare_bytes = 64;

struct UsedEntry {
  Bytes ledger_key;
  StorageKey key;
  // These three are only for a contract's data.
  Value name;                   // Its key, as the contract gives it.
  std::optional<Value> before;  // If it was there.
  std::optional<Value> value;   // After the call, if it is written.
  std::uint64_t writes = 0;
  bool is_new = false;
  bool is_own = false;  // A Wasm contract's data, which its author can change.
  bool is_extended = false;

  [[nodiscard]] bool is_same() const { return value && value == before; }
  // The variant of an enum, the head of a tuple, or a bare symbol.
  [[nodiscard]] std::string word() const {
    return name.head().is(ValueKind::symbol) ? lowercase(name.head().bytes) : "";
  }
  [[nodiscard]] bool has_word_among(std::initializer_list<std::string_view> parts) const;
};

class SavingFinder {
 public:
  SavingFinder(const RawProfile& of, const Invocation& call, const Outcome& outcome);

  // Makes the change to `now`, and keeps the saving if there is one. `added_bytes` are those of any
  // persistent entries that it would add, and that the call does not write.
  void price(FeeSaving saving, const std::function<void()>& change, std::uint64_t added_bytes = 0);
  // Takes those entries out of `entries`, so that no later search looks at them.
  void settle(const std::vector<StorageKey>& keys);
  // Those that are left of the contracts' own, apart from their instances.
  [[nodiscard]] std::vector<UsedEntry> own_entries() const;

  const RawProfile& profile;
  PricedCall now;
  std::vector<UsedEntry> entries;
  std::vector<FeeSaving> found;
};

// Whether it is a map whose keys are all names, which is how the SDK stores a struct.
bool is_struct(const Value& value);
// The bytes of structs' field names, which a tuple struct does not store.
std::uint64_t field_name_bytes(const Value& value);
// Those, and what each long string or blob takes beyond a hash of it.
std::uint64_t spare_bytes(const Value& value);

// In the order in which they run.
void drop_needless_writes(SavingFinder& finder);
void trim_extensions(SavingFinder& finder);
void split_rewritten_entries(SavingFinder& finder);
void merge_entries(SavingFinder& finder);
void drop_constant_entries(SavingFinder& finder);
void shrink_entries(SavingFinder& finder);
// It comes after all that makes an entry smaller. `entries` are all that the call used.
void shorten_temporary_ttls(SavingFinder& finder, const std::vector<UsedEntry>& entries);
void shrink_events(SavingFinder& finder, const std::vector<UsedEntry>& entries);
void shrink_arguments(SavingFinder& finder);

}  // namespace soroprof
