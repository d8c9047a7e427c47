#include "engine/billing/saving_finder.h"

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "engine/billing/rent.h"
#include "engine/billing/usage.h"
#include "model/rate.h"
#include "query/storage.h"
#include "stellar/structures.h"

namespace soroprof {

bool UsedEntry::has_word_among(std::initializer_list<std::string_view> parts) const {
  const std::string own = word();
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return own.find(part) != std::string::npos; });
}

SavingFinder::SavingFinder(const RawProfile& of, const Invocation& call, const Outcome& outcome)
    : profile(of), now{call, outcome} {
  const CallTree& tree = profile.tree;
  std::set<std::string> with_wasm;
  for (const Frame& frame : tree.frames()) {
    if (!frame.wasm.empty()) with_wasm.insert(frame.contract);
  }
  for (const KeyUse& use : storage_uses(profile)) {
    const LedgerEntry& before = call.footprint.at(use.index);
    const KeyRecord& record = profile.bill.keys[use.index];
    const auto change = std::ranges::find(outcome.changes, before.key, &EntryChange::key);
    if (!use.writes || record.unused || before.restored || change == outcome.changes.end())
      continue;
    UsedEntry& entry = entries.emplace_back(
        UsedEntry{.ledger_key = before.key,
                  .key = record.key,
                  .writes = *use.writes,
                  .is_new = !before.exists(),
                  .is_own = with_wasm.contains(record.key.contract),
                  .is_extended = tree.frame_of(tree[use.extender].parent).is_guest_code()});
    if (xdr::key_type(before.key) != xdr::EntryType::contract_data) continue;
    entry.name = xdr::decode<xdr::LedgerKey>(before.key).key;
    if (before.exists()) entry.before = xdr::decode<xdr::DataEntry>(before.entry).value;
    if (!change->entry.empty()) entry.value = xdr::decode<xdr::DataEntry>(change->entry).value;
  }
}

void SavingFinder::price(FeeSaving saving, const std::function<void()>& change,
                         std::uint64_t added_bytes) {
  const std::uint64_t fee = now.fee();
  const std::uint64_t kept = now.lasting_bytes();
  const std::map<Resource, std::uint64_t> used = now.resources();
  change();
  saving.stroops = excess(fee, now.fee());
  if (saving.stroops == 0) return;
  for (const auto& [resource, amount] : now.resources()) {
    if (amount < used.at(resource)) saving.resources[resource] = used.at(resource) - amount;
  }
  const auto upkeep_of = [&](std::uint64_t bytes) {
    return bytes == 0 ? 0
                      : rent_for(now.call, xdr::instance_key(saving.keys.at(0).contract), bytes,
                                 ledgers_per_year);
  };
  saving.upkeep_added = upkeep_of(excess(now.lasting_bytes() + added_bytes, kept));
  saving.upkeep_saved = upkeep_of(excess(kept, now.lasting_bytes() + added_bytes));
  found.push_back(std::move(saving));
}

void SavingFinder::settle(const std::vector<StorageKey>& keys) {
  std::erase_if(entries,
                [&](const UsedEntry& entry) { return std::ranges::count(keys, entry.key) > 0; });
}

std::vector<UsedEntry> SavingFinder::own_entries() const {
  std::vector<UsedEntry> own;
  std::ranges::copy_if(entries, std::back_inserter(own), [](const UsedEntry& entry) {
    const bool is_deleted = entry.writes > 0 && !entry.value;
    return entry.is_own && entry.key.kind != KeyKind::instance && !is_deleted &&
           (entry.value || entry.before);
  });
  return own;
}

bool is_struct(const Value& value) {
  return value.is(ValueKind::map) && std::ranges::all_of(value.entries, [](const MapEntry& entry) {
           return entry.key.is(ValueKind::symbol);
         });
}

std::uint64_t field_name_bytes(const Value& value) {
  std::uint64_t bytes = 0;
  for_each_part(value, [&](const Value& part) {
    if (!is_struct(part)) return;
    for (const MapEntry& entry : part.entries) bytes += xdr::encode(entry.key).size();
  });
  return bytes;
}

std::uint64_t spare_bytes(const Value& value) {
  // Keys, signatures and points on curves are shorter, and must be kept whole.
  constexpr std::size_t shortest_blob = 256;
  std::uint64_t bytes = field_name_bytes(value);
  for_each_part(value, [&](const Value& part) {
    const std::size_t size = part.bytes.size();
    if ((part.is(ValueKind::bytes) || part.is(ValueKind::string)) && size >= shortest_blob)
      bytes += size + (-size % 4) - hash_size;
  });
  return bytes;
}

}  // namespace soroprof
