#include "engine/billing/savings.h"

#include <algorithm>
#include <set>

#include "base/crypto.h"
#include "base/lists.h"
#include "base/text.h"
#include "engine/billing/usage.h"
#include "engine/host/call_summary.h"
#include "engine/wasm/edit.h"
#include "model/standards.h"
#include "query/storage.h"
#include "stellar/contract_spec.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// About 30 days, which is what the asset contract extends a balance by.
constexpr std::uint32_t usual_extension = 518'400;
constexpr std::uint64_t least_spare_bytes = 64;

// An entry that the call may change or extend.
struct ChangedEntry {
  Bytes ledger_key;
  StorageKey key;
  Value name;                  // Its key, as the contract gives it.
  std::optional<Value> value;  // After the call, if it is a contract's data that is written.
  std::uint64_t writes = 0;
  bool is_new = false;
  bool is_same = false;
  bool is_own = false;  // A Wasm contract's data, which its author can change.
  bool is_extended = false;

  // The variant of an enum, the head of a tuple, or a bare symbol.
  [[nodiscard]] std::string word() const {
    return name.head().is(ValueKind::symbol) ? lowercase(name.head().bytes) : "";
  }
};

// The bytes of structs' field names, which a tuple struct does not store.
std::uint64_t field_name_bytes(const Value& value) {
  const auto has_name = [](const MapEntry& entry) { return entry.key.is(ValueKind::symbol); };
  std::uint64_t bytes = 0;
  for_each_part(value, [&](const Value& part) {
    if (!part.is(ValueKind::map) || !std::ranges::all_of(part.entries, has_name)) return;
    for (const MapEntry& entry : part.entries) bytes += xdr::encode(entry.key).size();
  });
  return bytes;
}

// The bytes that a value could do without: its field names, and what each long string or blob takes
// beyond a hash of it.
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

bool is_zero_amount(const Value& value) {
  const Value* amount = value.field("amount");
  return amount != nullptr ? is_zero_amount(*amount)
                           : value == Value::of_number(ValueKind::i128, "0");
}

// Whether the entry must never expire, as that would lose funds or rights, or allow a replay.
bool must_last(const ChangedEntry& entry) {
  constexpr std::string_view words[] = {
      "admin",  "balance", "claim",    "collateral", "config", "debt",  "deposit", "emis",
      "nonce",  "owner",   "position", "res",        "role",   "share", "signer",  "stake",
      "supply", "token",   "total",    "used",       "user",   "vault", "vote"};
  const std::string word = entry.word();
  const auto is_amount = [](const Value& part) {
    return part.is(ValueKind::i128) || part.is(ValueKind::u128);
  };
  return word.empty() || entry.value->is(ValueKind::boolean) || any_part(*entry.value, is_amount) ||
         std::ranges::any_of(
             words, [&](std::string_view it) { return word.find(it) != std::string::npos; });
}

class SavingFinder {
 public:
  SavingFinder(const RawProfile& profile, const Invocation& call, const Outcome& outcome)
      : profile_(profile), now_{call, outcome} {}

  std::vector<FeeSaving> find() && {
    std::vector<ChangedEntry> entries = changed_entries();
    std::erase_if(entries, [&](const ChangedEntry& entry) {
      return passes_through(entry) || is_rewritten(entry);
    });
    for (const ChangedEntry& entry : entries) {
      if (entry.key.kind == KeyKind::code) trim_code(entry);
      if (entry.is_extended) shorten_extension(entry);
    }
    std::erase_if(entries, [](const ChangedEntry& entry) {
      return !entry.is_own || !entry.value || entry.key.kind == KeyKind::instance;
    });
    merge_siblings(entries);
    unwrap_keys(entries);
    for (const ChangedEntry& entry : entries) {
      shrink_entry(entry);
      make_temporary(entry);
    }
    shrink_events();
    shrink_arguments();
    return std::move(found_);
  }

 private:
  [[nodiscard]] std::vector<ChangedEntry> changed_entries() const {
    std::set<std::string> with_wasm;
    for (const Frame& frame : profile_.tree.frames()) {
      if (!frame.wasm.empty()) with_wasm.insert(frame.contract);
    }
    std::vector<ChangedEntry> entries;
    for (const KeyUse& use : storage_uses(profile_)) {
      const LedgerEntry& before = now_.call.footprint.at(use.index);
      const KeyRecord& record = profile_.bill.keys[use.index];
      const auto change = std::ranges::find(now_.outcome.changes, before.key, &EntryChange::key);
      if (!use.writes || before.restored || change == now_.outcome.changes.end()) continue;
      const CallTree& tree = profile_.tree;
      ChangedEntry& entry = entries.emplace_back(
          ChangedEntry{.ledger_key = before.key,
                       .key = record.key,
                       .writes = *use.writes,
                       .is_new = !before.exists(),
                       .is_own = with_wasm.contains(record.key.contract),
                       .is_extended = tree.frame_of(tree[use.extender].parent).is_guest_code()});
      if (change->entry.empty() || xdr::key_type(before.key) != xdr::EntryType::contract_data)
        continue;
      auto data = xdr::decode<xdr::DataEntry>(change->entry);
      entry.name = std::move(data.key);
      entry.value = std::move(data.value);
      entry.is_same =
          before.exists() && xdr::value_of(before.entry) == xdr::value_of(change->entry);
    }
    return entries;
  }

  EntryChange& change_of(const ChangedEntry& entry) {
    return *std::ranges::find(now_.outcome.changes, entry.ledger_key, &EntryChange::key);
  }

  void price(FeeSaving saving, const std::function<void()>& change) {
    const std::uint64_t fee = now_.fee();
    const std::map<Resource, std::uint64_t> used = now_.resources();
    change();
    saving.stroops = excess(fee, now_.fee());
    for (const auto& [resource, amount] : now_.resources()) {
      if (amount < used.at(resource)) saving.resources[resource] = used.at(resource) - amount;
    }
    if (saving.stroops > 0) found_.push_back(std::move(saving));
  }

  static void resize(EntryChange& change, std::uint64_t size) {
    const bool was_same_size = change.old_rent_size == change.new_rent_size;
    change.new_rent_size =
        static_cast<std::uint32_t>(change.new_rent_size + size - change.entry.size());
    if (was_same_size) change.old_rent_size = change.new_rent_size;
    change.entry.resize(size);
  }

  void shrink_transaction(std::uint64_t bytes) {
    std::uint32_t& size = now_.call.declared.transaction_bytes;
    size -= static_cast<std::uint32_t>(std::min<std::uint64_t>(size, bytes));
  }

  bool passes_through(const ChangedEntry& entry) {
    if (entry.word() != "balance" || entry.writes < 2 ||
        !(entry.is_same || (entry.is_new && entry.value && is_zero_amount(*entry.value))))
      return false;
    // One of the two transfers goes, and its event with it.
    const std::vector<Value>& key = entry.name.items;
    FeeSaving saving{FeeWaste::passing_balance, {entry.key}};
    std::vector<Bytes>& events = now_.outcome.events;
    for (std::size_t i = 0; i < events.size() && saving.events.empty(); ++i) {
      if (events[i].empty()) continue;
      const auto event = xdr::decode<xdr::Event>(events[i]);
      if (event.contract.text() == entry.key.contract && !key.empty() &&
          std::ranges::count(event.topics, key.back()) > 0)
        saving.events.push_back(i);
    }
    price(saving, [&] {
      now_.drop(entry.ledger_key);
      for (const std::uint64_t event : saving.events) events[event].clear();
    });
    return true;
  }

  bool is_rewritten(const ChangedEntry& entry) {
    if (!entry.is_own || !entry.is_same || entry.writes == 0) return false;
    price({FeeWaste::unchanged_write, {entry.key}}, [&] {
      std::ranges::find(now_.call.footprint, entry.ledger_key, &LedgerEntry::key)->writable = false;
      change_of(entry).entry.clear();
    });
    return true;
  }

  void trim_code(const ChangedEntry& entry) {
    EntryChange& change = change_of(entry);
    if (change.new_live_until <= change.old_live_until) return;
    const Bytes code(change.entry.empty() ? now_.call.entry_at(entry.ledger_key)
                                          : ByteView(change.entry));
    const wasm::Module module = wasm::decode(xdr::wasm_of(code));
    // The host never reads the spec, so only its length matters here.
    Bytes spec = module.custom("contractspecv0");
    spec.resize(spec.size() - spec_doc_bytes(spec));
    const Bytes lean =
        wasm::with_section(wasm::decode(wasm::stripped(module)), "contractspecv0", spec);
    if (lean.size() + least_spare_bytes > module.bytes.size()) return;
    const std::uint64_t spare = module.bytes.size() - lean.size();
    const auto rent_size = [&](const Bytes& wasm) {
      return rent_size_of(now_.call, make_code_entry(now_.call.ledger.protocol, wasm));
    };
    const std::uint32_t fewer = rent_size(module.bytes) - rent_size(lean);
    price({FeeWaste::code_rent, {entry.key}, {}, spare}, [&] {
      for (std::uint32_t* size : {&change.old_rent_size, &change.new_rent_size})
        *size -= std::min(*size, fewer);
      if (!entry.is_new) return;
      change.entry.resize(change.entry.size() - spare);
      shrink_transaction(spare);
    });
  }

  void shorten_extension(const ChangedEntry& entry) {
    EntryChange& change = change_of(entry);
    const std::uint32_t sequence = now_.call.ledger.sequence;
    if (change.new_live_until <= sequence + 2 * usual_extension) return;
    const bool starts_long = entry.is_new && entry.key.kind != KeyKind::temporary;
    price({FeeWaste::long_extension, {entry.key}, {}, change.new_live_until - sequence}, [&] {
      change.new_live_until =
          std::max(sequence + usual_extension,
                   starts_long ? now_.call.fresh_live_until() : change.old_live_until);
    });
  }

  // Entries of one contract whose keys differ only in their variant could be stored as one.
  void merge_siblings(std::vector<ChangedEntry>& entries) {
    std::map<std::tuple<std::string, KeyKind, bool, std::vector<Value>>, std::vector<ChangedEntry>>
        groups;
    for (const ChangedEntry& entry : entries) {
      if (entry.word().empty() || entry.writes == 0) continue;
      std::vector<Value> rest = entry.name.items;
      if (!rest.empty()) rest.erase(rest.begin());
      groups[{entry.key.contract, entry.key.kind, entry.is_new, rest}].push_back(entry);
    }
    for (const auto& item : groups) {
      const std::vector<ChangedEntry>& group = item.second;
      if (group.size() < 2) continue;
      FeeSaving saving{FeeWaste::separate_entries, mapped(group, &ChangedEntry::key)};
      price(saving, [&] {
        constexpr std::size_t tuple_bytes = 12;
        std::size_t size = change_of(group[0]).entry.size() + tuple_bytes;
        for (std::size_t i = 1; i < group.size(); ++i) {
          size += xdr::encode(*group[i].value).size();
          now_.drop(group[i].ledger_key);
        }
        resize(change_of(group[0]), size);
      });
      std::erase_if(entries, [&](const ChangedEntry& entry) {
        return std::ranges::count(saving.keys, entry.key) > 0;
      });
    }
  }

  void shrink_entry(const ChangedEntry& entry) {
    for (const FeeWaste kind : {FeeWaste::large_value, FeeWaste::large_key}) {
      const std::uint64_t spare =
          spare_bytes(kind == FeeWaste::large_key ? entry.name : *entry.value);
      EntryChange& change = change_of(entry);
      if (spare < least_spare_bytes || spare >= change.entry.size()) continue;
      price({kind, {entry.key}, {}, spare}, [&] {
        resize(change, change.entry.size() - spare);
        if (kind == FeeWaste::large_key) shrink_transaction(spare);
      });
    }
  }

  // A key such as Balance(address) could be just the address, but for only one variant in each
  // contract, or two keys would be the same.
  void unwrap_keys(const std::vector<ChangedEntry>& entries) {
    std::map<std::string, std::vector<ChangedEntry>> by_contract;
    for (const ChangedEntry& entry : entries) {
      const std::vector<Value>& items = entry.name.items;
      if (!entry.is_new || entry.key.kind != KeyKind::persistent || entry.word().empty() ||
          items.size() != 2 || !items[1].is(ValueKind::address))
        continue;
      std::vector<ChangedEntry>& group = by_contract[entry.key.contract];
      if (group.empty() || group[0].word() == entry.word()) group.push_back(entry);
    }
    for (const auto& item : by_contract) {
      const Value& name = item.second[0].name;
      const std::uint64_t spare = xdr::encode(name).size() - xdr::encode(name.items[1]).size();
      price({FeeWaste::named_key, mapped(item.second, &ChangedEntry::key), {}, spare}, [&] {
        for (const ChangedEntry& entry : item.second) {
          resize(change_of(entry), change_of(entry).entry.size() - spare);
          shrink_transaction(spare);
        }
      });
    }
  }

  void make_temporary(const ChangedEntry& entry) {
    if (!entry.is_new || entry.key.kind != KeyKind::persistent || must_last(entry)) return;
    price({FeeWaste::could_be_temporary, {entry.key}}, [&] {
      EntryChange& change = change_of(entry);
      change.key.back() = 0;  // Its durability.
      if (change.new_live_until == now_.call.fresh_live_until())
        change.new_live_until = now_.call.ledger.sequence +
                                static_cast<std::uint32_t>(now_.call.settings.min_temporary_ttl) -
                                1;
    });
  }

  void shrink_events() {
    std::vector<Bytes>& events = now_.outcome.events;
    std::map<std::pair<std::string, std::string>, std::map<std::uint64_t, std::uint64_t>>
        spare_by_topic;
    for (std::size_t i = 0; i < events.size(); ++i) {
      if (events[i].empty()) continue;
      const auto event = xdr::decode<xdr::Event>(events[i]);
      const bool is_named = !event.topics.empty() && event.topics[0].is(ValueKind::symbol);
      const std::string topic = is_named ? event.topics[0].bytes : "";
      if (event.type == xdr::EventType::system || (is_named && is_standard_name(topic))) continue;
      const std::uint64_t spare =
          spare_bytes(Value::of_vec(event.topics)) + spare_bytes(event.data);
      if (spare < events[i].size()) spare_by_topic[{event.contract.text(), topic}][i] = spare;
    }
    for (const auto& item : spare_by_topic) {
      FeeSaving saving{FeeWaste::large_event};
      for (const auto& [event, spare] : item.second) {
        saving.events.push_back(event);
        saving.amount += spare;
      }
      if (saving.amount < least_spare_bytes) continue;
      price(saving, [&] {
        for (const auto& [event, spare] : item.second)
          events[event].resize(events[event].size() - spare);
      });
    }
  }

  // Each auth entry repeats the arguments that it signs.
  void shrink_arguments() {
    const Invocation& call = now_.call;
    if (summarize_call(call.function).kind != HostFunctionKind::invoke_contract) return;
    std::vector functions{xdr::decode<xdr::Function>(call.function)};
    for (const Bytes& entry : call.auth)
      append(functions, xdr::decode<xdr::AuthEntry>(entry).root.functions());
    std::uint64_t spare = 0;
    for (xdr::Function& function : functions)
      spare += field_name_bytes(Value::of_vec(std::move(function.arguments)));
    if (spare >= least_spare_bytes)
      price({FeeWaste::large_transaction, {}, {}, spare}, [&] { shrink_transaction(spare); });
  }

  const RawProfile& profile_;
  PricedCall now_;
  std::vector<FeeSaving> found_;
};

}  // namespace

std::uint64_t PricedCall::fee() const {
  Invocation exact = call;
  exact.declared = measured_declaration(call, outcome);
  exact.declared.instructions = 0;
  const Fee fee = fee_for(exact, outcome);
  return non_negative(fee.total());
}

std::map<Resource, std::uint64_t> PricedCall::resources() const {
  return {{Resource::footprint_entries, call.footprint.size()},
          {Resource::write_entries, write_entries(call)},
          {Resource::write_bytes, write_bytes(outcome)},
          {Resource::event_bytes, event_bytes(outcome)},
          {Resource::transaction_bytes, call.declared.transaction_bytes}};
}

void PricedCall::drop(const Bytes& key) {
  std::uint32_t& size = call.declared.transaction_bytes;
  size -= std::min(size, static_cast<std::uint32_t>(key.size()));
  std::erase_if(call.footprint, [&](const LedgerEntry& entry) { return entry.key == key; });
  std::erase_if(outcome.changes, [&](const EntryChange& change) { return change.key == key; });
}

std::vector<FeeSaving> find_fee_savings(const RawProfile& profile, const Invocation& call,
                                        const Outcome& outcome) {
  try {
    return SavingFinder(profile, call, outcome).find();
  } catch (const Malformed&) {
    return {};  // It has a value that is too deep to look into.
  }
}

TransactionBytes transaction_bytes_of(const Invocation& call) {
  TransactionBytes parts{call.function.size()};
  for (const Bytes& entry : call.auth) parts.auth += entry.size();
  for (const LedgerEntry& entry : call.footprint) parts.footprint += entry.key.size();
  return parts;
}

}  // namespace soroprof
