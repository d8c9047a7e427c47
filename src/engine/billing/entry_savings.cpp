// Savings on one entry at a time: writes that are not needed, and bytes that are not.
#include <algorithm>

#include "base/lists.h"
#include "engine/billing/saving_finder.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

bool is_zero_amount(const Value& value) {
  const Value* amount = value.field("amount");
  return amount != nullptr ? is_zero_amount(*amount)
                           : value == Value::of_number(ValueKind::i128, "0");
}

void drop_passing_balance(SavingFinder& finder, const UsedEntry& entry) {
  // One of the two transfers goes, and its event with it.
  const std::vector<Value>& key = entry.name.items;
  FeeSaving saving{FeeWaste::passing_balance, {entry.key}};
  std::vector<Bytes>& events = finder.now.outcome.events;
  for (std::size_t i = 0; i < events.size() && saving.events.empty(); ++i) {
    if (events[i].empty()) continue;
    const auto event = xdr::decode<xdr::Event>(events[i]);
    if (event.contract.text() == entry.key.contract && !key.empty() &&
        std::ranges::count(event.topics, key.back()) > 0)
      saving.events.push_back(i);
  }
  finder.price(saving, [&] {
    finder.now.drop(entry.ledger_key);
    for (const std::uint64_t event : saving.events) events[event].clear();
  });
}

void drop_unchanged_write(SavingFinder& finder, const UsedEntry& entry) {
  PricedCall& now = finder.now;
  finder.price({FeeWaste::unchanged_write, {entry.key}}, [&] {
    std::ranges::find(now.call.footprint, entry.ledger_key, &LedgerEntry::key)->writable = false;
    now.change_of(entry.ledger_key).entry.clear();
  });
}

void shrink_entry(SavingFinder& finder, const UsedEntry& entry) {
  for (const FeeWaste kind : {FeeWaste::large_value, FeeWaste::large_key}) {
    const std::uint64_t spare =
        spare_bytes(kind == FeeWaste::large_key ? entry.name : entry.value.value());
    const std::size_t size = finder.now.change_of(entry.ledger_key).entry.size();
    if (spare < least_spare_bytes || spare >= size) continue;
    finder.price({kind, {entry.key}, {}, spare}, [&] {
      finder.now.resize(entry.ledger_key, size - spare);
      if (kind == FeeWaste::large_key) finder.now.shrink_transaction(spare);
    });
  }
}

// A key such as Balance(address) could be just the address, but for only one variant in each
// contract, or two keys would be the same.
void unwrap_keys(SavingFinder& finder, const std::vector<UsedEntry>& entries) {
  std::map<std::string, std::vector<UsedEntry>> by_contract;
  for (const UsedEntry& entry : entries) {
    const std::vector<Value>& items = entry.name.items;
    if (!entry.is_new || entry.key.kind != KeyKind::persistent || entry.word().empty() ||
        items.size() != 2 || !items[1].is(ValueKind::address))
      continue;
    std::vector<UsedEntry>& group = by_contract[entry.key.contract];
    if (group.empty() || group[0].word() == entry.word()) group.push_back(entry);
  }
  PricedCall& now = finder.now;
  for (const auto& item : by_contract) {
    const Value& name = item.second[0].name;
    const std::uint64_t spare = xdr::encode(name).size() - xdr::encode(name.items[1]).size();
    finder.price({FeeWaste::named_key, mapped(item.second, &UsedEntry::key), {}, spare}, [&] {
      for (const UsedEntry& entry : item.second) {
        now.resize(entry.ledger_key, now.change_of(entry.ledger_key).entry.size() - spare);
        now.shrink_transaction(spare);
      }
    });
  }
}

// Whether the entry must never expire, as that would lose funds or rights, or allow a replay.
bool must_last(const UsedEntry& entry) {
  const auto is_amount = [](const Value& part) {
    return part.is(ValueKind::i128) || part.is(ValueKind::u128);
  };
  return entry.word().empty() || entry.value->is(ValueKind::boolean) ||
         any_part(*entry.value, is_amount) ||
         entry.has_word_among({"admin",   "balance", "claim",  "collateral", "config",   "debt",
                               "deposit", "emis",    "nonce",  "owner",      "position", "res",
                               "role",    "share",   "signer", "stake",      "supply",   "token",
                               "total",   "used",    "user",   "vault",      "vote"});
}

void make_temporary(SavingFinder& finder, const UsedEntry& entry) {
  if (!entry.is_new || entry.key.kind != KeyKind::persistent || must_last(entry)) return;
  const Invocation& call = finder.now.call;
  finder.price({FeeWaste::could_be_temporary, {entry.key}}, [&] {
    EntryChange& change = finder.now.change_of(entry.ledger_key);
    change.key.back() = 0;  // Its durability.
    if (change.new_live_until == call.fresh_live_until())
      change.new_live_until =
          call.ledger.sequence + static_cast<std::uint32_t>(call.settings.min_temporary_ttl) - 1;
  });
}

}  // namespace

void drop_needless_writes(SavingFinder& finder) {
  std::vector<StorageKey> dropped;
  for (const UsedEntry& entry : finder.entries) {
    if (entry.word() == "balance" && entry.writes >= 2 &&
        (entry.is_same() || (entry.is_new && entry.value && is_zero_amount(*entry.value)))) {
      drop_passing_balance(finder, entry);
      dropped.push_back(entry.key);
    } else if (entry.is_own && entry.is_same() && entry.writes > 0) {
      drop_unchanged_write(finder, entry);
      dropped.push_back(entry.key);
    }
  }
  finder.settle(dropped);
}

void shrink_entries(SavingFinder& finder) {
  std::vector<UsedEntry> written = finder.own_entries();
  std::erase_if(written, [](const UsedEntry& entry) { return !entry.value; });
  unwrap_keys(finder, written);
  for (const UsedEntry& entry : written) {
    shrink_entry(finder, entry);
    make_temporary(finder, entry);
  }
}

}  // namespace soroprof
