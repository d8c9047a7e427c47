// Savings from keeping in one entry, or in none, what is now in several.
#include <algorithm>
#include <set>

#include "base/byte_reader.h"
#include "base/lists.h"
#include "engine/billing/saving_finder.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

constexpr std::uint64_t vector_bytes = 12;

std::uint64_t value_bytes(const UsedEntry& entry) {
  return xdr::encode(entry.value ? *entry.value : entry.before.value()).size();
}

// The group becomes one entry that holds `size` bytes of values. It pays rent for those that are
// new.
void merge(SavingFinder& finder, FeeSaving saving, const std::vector<UsedEntry>& group,
           std::uint64_t size) {
  const UsedEntry& kept = *std::ranges::max_element(
      group, {}, [](const UsedEntry& entry) { return std::pair(!!entry.value, !entry.is_new); });
  PricedCall& now = finder.now;
  const std::uint64_t whole =
      now.change_of(kept.ledger_key).entry.size() - value_bytes(kept) + vector_bytes + size;
  // An entry near the limit would have no room to grow.
  if (2 * whole > non_negative(now.call.settings.max_entry_bytes)) return;
  saving.keys = mapped(group, &UsedEntry::key);
  finder.price(saving, [&] {
    now.resize(kept.ledger_key, whole);
    for (const UsedEntry& entry : group) {
      if (&entry == &kept) continue;
      now.drop(entry.ledger_key);
      if (entry.is_new && !kept.is_new)
        now.change_of(kept.ledger_key).old_rent_size -=
            static_cast<std::uint32_t>(value_bytes(entry));
    }
  });
  finder.settle(saving.keys);
}

// Entries by the last 32 bits of one number in their keys, which are otherwise the same.
using Series = std::map<std::uint32_t, UsedEntry>;

// The longest come first.
std::vector<Series> series_among(const std::vector<UsedEntry>& entries) {
  std::map<std::tuple<std::string, KeyKind, std::size_t, Value>, Series> by_pattern;
  for (const UsedEntry& entry : entries) {
    Value pattern = entry.name;
    std::size_t place = 0;
    for_each_part(pattern, [&](Value& part) {
      if (!is_number(part.kind)) return;
      const Bytes whole = part.bytes;
      const std::size_t low = whole.size() - 4;
      part.bytes.replace(low, 4, big_endian32(0));
      by_pattern[{entry.key.contract, entry.key.kind, ++place, pattern}].emplace(
          ByteReader(ByteView(whole).substr(low)).big_endian32(), entry);
      part.bytes = whole;
    });
  }
  std::vector<Series> all = mapped(by_pattern, [](const auto& item) { return item.second; });
  std::ranges::stable_sort(all, std::greater(), &Series::size);
  return all;
}

// How many items a vector needs for them, or 0 if their numbers look like ids and not like places
// in a list. Entries that were there before may have others before them, back to the first.
std::uint64_t slots_for(const Series& series) {
  const auto count_of = [&](const auto& test) {
    return static_cast<std::size_t>(
        std::ranges::count_if(series, [&](const auto& item) { return test(item.second); }));
  };
  const std::uint64_t first = series.begin()->first;
  const bool is_batch = count_of(std::mem_fn(&UsedEntry::is_new)) == series.size();
  const std::uint64_t slots = series.rbegin()->first - (is_batch || first == 1 ? first : 0) + 1;
  const std::size_t written = count_of([](const UsedEntry& entry) { return entry.writes > 0; });
  const bool is_list = series.size() > 2 || (first == 0 && slots == 2);
  return written >= 2 && is_list && slots <= 2 * series.size() ? slots : 0;
}

void merge_series(SavingFinder& finder) {
  std::set<StorageKey> merged;
  for (const Series& series : series_among(finder.own_entries())) {
    const std::uint64_t slots = slots_for(series);
    const auto group = mapped(series, [](const auto& item) { return item.second; });
    if (slots == 0 || std::ranges::any_of(group, [&](const UsedEntry& entry) {
          return merged.contains(entry.key);
        }))
      continue;
    std::uint64_t size = 0;
    for (const UsedEntry& entry : group) {
      size += value_bytes(entry);
      merged.insert(entry.key);
    }
    const auto written =
        std::ranges::count_if(group, [](const UsedEntry& it) { return it.writes > 0; });
    merge(finder,
          {.kind = FeeWaste::indexed_entries, .amount = static_cast<std::uint64_t>(written)}, group,
          size * slots / group.size());
  }
}

// These are entries of one contract whose keys differ only in their variant.
void merge_siblings(SavingFinder& finder) {
  std::map<std::tuple<std::string, KeyKind, bool, std::vector<Value>>, std::vector<UsedEntry>>
      groups;
  for (const UsedEntry& entry : finder.own_entries()) {
    if (entry.word().empty() || entry.writes == 0) continue;
    std::vector<Value> rest = entry.name.items;
    if (!rest.empty()) rest.erase(rest.begin());
    groups[{entry.key.contract, entry.key.kind, entry.is_new, rest}].push_back(entry);
  }
  for (const auto& [place, group] : groups) {
    if (group.size() < 2) continue;
    std::uint64_t size = 0;
    for (const UsedEntry& entry : group) size += value_bytes(entry);
    merge(finder, {FeeWaste::separate_entries}, group, size);
  }
}

}  // namespace

void merge_entries(SavingFinder& finder) {
  merge_series(finder);
  merge_siblings(finder);
}

// Only a workload can show that these never change, so advice keeps those for which one does.
void drop_constant_entries(SavingFinder& finder) {
  std::map<StorageKey, std::vector<UsedEntry>> by_pattern;
  for (const UsedEntry& entry : finder.own_entries()) {
    if (entry.key.kind == KeyKind::persistent && !entry.value && !holds_address(entry.name))
      by_pattern[key_pattern(entry.key)].push_back(entry);
  }
  PricedCall& now = finder.now;
  for (const auto& item : by_pattern) {
    const std::vector<UsedEntry>& group = item.second;
    const Bytes instance = xdr::instance_key(item.first.contract);
    std::uint64_t size = 0;
    for (const UsedEntry& entry : group) size += entry.key.id.size() + value_bytes(entry);
    // They are priced as a part of the instance, which is the dearer place for them if it is
    // written.
    const std::size_t written = now.change_of(instance).entry.size();
    if (written > 0 && size > 2 * least_spare_bytes * group.size()) continue;
    finder.price(
        {FeeWaste::constant_entries, mapped(group, &UsedEntry::key)},
        [&] {
          for (const UsedEntry& entry : group) now.drop(entry.ledger_key);
          if (written > 0) now.resize(instance, written + size);
        },
        written > 0 ? 0 : size);
  }
}

}  // namespace soroprof
