// Savings from not writing again the part of a large entry that a call leaves as it was.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/lists.h"
#include "engine/billing/saving_finder.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "stellar/describe.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// A part that the call still reads needs a key in the footprint, which costs as much as writing
// several hundred bytes. So these are the least that are worth an entry of their own.
constexpr std::uint64_t least_unread_bytes = 256;
constexpr std::uint64_t least_read_bytes = 768;
constexpr std::uint64_t page_bytes = 1024;

// What leaves the entry, and what the entries that then hold it need.
struct Split {
  std::vector<std::string> names;
  std::uint64_t bytes = 0;
  std::uint64_t new_entries = 0;
  std::uint64_t footprint_bytes = 0;
};

std::uint64_t bytes_of(const MapEntry& item) {
  return xdr::encode(item.key).size() + xdr::encode(item.value).size();
}

bool is_unchanged(const UsedEntry& entry, const MapEntry& item) {
  const Value* before = entry.before->find(item.key);
  return before != nullptr && *before == item.value;
}

// Each kind of key that is large enough moves to persistent storage, under the keys that it has.
Split split_instance(const RawProfile& profile, const UsedEntry& entry) {
  const std::string& contract = entry.key.contract;
  std::map<StorageKey, bool> is_written;  // For each key that the call touches.
  for (const Frame& frame : profile.tree.frames()) {
    if (frame.key.kind == KeyKind::instance_value && frame.key.contract == contract)
      is_written[frame.key] |= frame.writes();
  }
  const bool counts_unread =
      std::ranges::count(profile.evidence.instances, contract, &InstanceUse::contract) == 0;
  std::map<StorageKey, Split> by_pattern;
  std::set<StorageKey> changing;
  for (const MapEntry& item : entry.value->entries) {
    const StorageKey key{KeyKind::instance_value, contract, xdr::encode(item.key)};
    const bool is_read = is_written.contains(key);
    // A bare text or number is a name, and only a key with arguments is one of a kind.
    const bool has_arguments = item.key.is(ValueKind::address) || item.key.items.size() > 1;
    const StorageKey pattern = has_arguments ? key_pattern(key) : key;
    if (!is_unchanged(entry, item) || (is_read && is_written[key])) changing.insert(pattern);
    if (!is_read && !counts_unread) continue;
    Split& part = by_pattern[pattern];
    part.names.push_back(describe_value(item.key));
    part.bytes += bytes_of(item);
    part.new_entries += 1;
    part.footprint_bytes += is_read ? entry.ledger_key.size() + key.id.size() - 4 : 0;
  }
  Split split;
  for (const auto& [pattern, part] : by_pattern) {
    const bool pays = part.footprint_bytes == 0
                          ? part.bytes >= least_unread_bytes
                          : part.bytes >= std::max(least_read_bytes, 10 * part.footprint_bytes);
    if (!pays || changing.contains(pattern)) continue;
    split.names.push_back(part.new_entries == 1
                              ? part.names[0]
                              : fmt::format("{} keys such as {}", part.new_entries, part.names[0]));
    split.bytes += part.bytes;
    split.new_entries += part.new_entries;
    split.footprint_bytes += part.footprint_bytes;
  }
  return split;
}

// The fields that stay the same move to one other entry, which the call is taken to read.
Split split_struct(const UsedEntry& entry) {
  Split split{.new_entries = 1, .footprint_bytes = entry.ledger_key.size()};
  for (const MapEntry& item : entry.value->entries) {
    if (!is_unchanged(entry, item)) continue;
    split.names.push_back(describe_value(item.key));
    split.bytes += bytes_of(item);
  }
  return split.bytes >= least_read_bytes ? split : Split();
}

// A list or a map is kept in pages, if what the call changes would fit in one.
Split split_collection(const UsedEntry& entry) {
  const auto parts_of = [](const Value& value) {
    std::vector<Bytes> parts = mapped(value.items, xdr::encode<Value>);
    for (const auto& [key, held] : value.entries)
      parts.push_back(xdr::encode(key) + xdr::encode(held));
    return parts;
  };
  const std::vector<Bytes> before = parts_of(*entry.before);
  const std::vector<Bytes> after = parts_of(*entry.value);
  // The page must hold all from the first item that differs to the last.
  const auto first = std::ranges::mismatch(after, before).in1;
  const auto last = std::mismatch(after.rbegin(), std::make_reverse_iterator(first),
                                  before.rbegin(), before.rend())
                        .first.base();
  std::uint64_t size = 0;
  std::uint64_t changed = 0;
  for (auto part = after.begin(); part != after.end(); ++part) {
    size += part->size();
    changed += part >= first && part < last ? part->size() : 0;
  }
  if (size < 2 * page_bytes || changed > page_bytes) return {};
  return {.bytes = size - page_bytes, .new_entries = (size - 1) / page_bytes};
}

}  // namespace

void split_rewritten_entries(SavingFinder& finder) {
  PricedCall& now = finder.now;
  std::vector<StorageKey> settled;
  for (const UsedEntry& entry : finder.entries) {
    if (!entry.is_own || !entry.before || !entry.value || entry.writes == 0) continue;
    const Split split = entry.key.kind == KeyKind::instance ? split_instance(finder.profile, entry)
                        : is_struct(*entry.value)           ? split_struct(entry)
                                                            : split_collection(entry);
    const std::size_t size = now.change_of(entry.ledger_key).entry.size();
    if (3 * split.bytes < size) continue;
    const std::uint64_t overhead = size - xdr::encode(*entry.value).size();
    finder.price(
        {.kind = FeeWaste::large_rewrite,
         .keys = {entry.key},
         .amount = split.bytes,
         .names = split.names},
        [&] {
          now.resize(entry.ledger_key, size - split.bytes);
          now.call.declared.transaction_bytes += static_cast<std::uint32_t>(split.footprint_bytes);
        },
        entry.key.kind == KeyKind::temporary ? 0 : split.bytes + (split.new_entries * overhead));
    settled.push_back(entry.key);
  }
  finder.settle(settled);
}

}  // namespace soroprof
