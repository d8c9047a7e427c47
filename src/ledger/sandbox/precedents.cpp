#include "ledger/sandbox/precedents.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// A bad guess wastes a run. So a function whose keys cannot be guessed is tried again after 1, 2,
// 4… discoveries, and in the end after every this many.
constexpr unsigned longest_pause = 64;

// Replaces each value that one call was given with the one that another has in its place.
class Substitution {
 public:
  void add(const Value& old, const Value& fresh) {
    if (old == fresh) return;
    replacements_.try_emplace(old, fresh);
    add(old.items, fresh.items);
    for (const MapEntry& entry : old.entries) {
      if (const Value* other = fresh.find(entry.key)) add(entry.value, *other);
    }
  }

  void add(const std::vector<Value>& old, const std::vector<Value>& fresh) {
    for (std::size_t i = 0; i < std::min(old.size(), fresh.size()); ++i) add(old[i], fresh[i]);
  }

  void apply(Value& value) const {
    if (const auto found = replacements_.find(value); found != replacements_.end()) {
      value = found->second;
      return;
    }
    for (Value& item : value.items) apply(item);
    for (MapEntry& entry : value.entries) apply(entry.value);
  }

  // Throws Malformed if what takes its place is no address.
  void apply(Address& address) const {
    const auto found = replacements_.find(Value::of_address(address));
    if (found != replacements_.end()) address = found->second.address();
  }

  void apply(xdr::AuthTree& tree) const {
    if (tree.function.type == xdr::FunctionType::invoke) apply(tree.function.contract);
    for (Value& argument : tree.function.arguments) apply(argument);
    for (xdr::AuthTree& below : tree.below) apply(below);
  }

  [[nodiscard]] Bytes applied_to_key(const Bytes& ledger_key) const {
    if (replacements_.empty() || xdr::is_code(ledger_key)) return ledger_key;
    auto key = xdr::decode<xdr::LedgerKey>(ledger_key);
    apply(key.owner);
    apply(key.key);
    return xdr::encode(key);
  }

 private:
  std::map<Value, Value> replacements_;
};

// The key with each of its numbers that is in `counts` raised by `step`.
Bytes counted_on(const Bytes& ledger_key, const std::set<Value>& counts, std::uint64_t step) {
  if (counts.empty() || xdr::is_code(ledger_key)) return ledger_key;
  auto key = xdr::decode<xdr::LedgerKey>(ledger_key);
  for_each_part(key.key, [&](Value& part) {
    if (is_number(part.kind) && counts.contains(part))
      part =
          Value::of_number(part.kind, std::to_string(parse_unsigned(part.digits()).value() + step));
  });
  return xdr::encode(key);
}

std::set<Value> numbers_in_keys(const Discovery& used) {
  std::set<Value> numbers;
  for (const auto* keys : {&used.read_only, &used.read_write}) {
    for (const Bytes& key : *keys) {
      if (xdr::owner_of(key).empty()) continue;
      const auto value = xdr::decode<Value>(xdr::value_in(key));
      for_each_part(value, [&](const Value& part) {
        if (is_number(part.kind)) numbers.insert(part);
      });
    }
  }
  return numbers;
}

// The numbers in a call's keys that are one more than in the call before, as a counter's are.
std::set<Value> counts_in(const Discovery& earlier, const Discovery& later) {
  const std::set<Value> old = numbers_in_keys(earlier);
  std::set<Value> counts = numbers_in_keys(later);
  std::erase_if(counts, [&](const Value& count) {
    const std::uint64_t number = parse_unsigned(count.digits()).value_or(0);
    return number == 0 || old.contains(count) ||
           !old.contains(Value::of_number(count.kind, std::to_string(number - 1)));
  });
  return counts;
}

Bytes record_key(const xdr::Function& function) { return function.contract.id + function.name; }

Address source_of(const Invocation& call) { return {AddressKind::account, call.source}; }

}  // namespace

struct Precedents::Precedent {
  xdr::Function function;
  Address source;
  Discovery used;
  std::set<Value> counts;  // Those that no argument gives.
};

std::optional<Discovery> Precedents::guess(const Invocation& call) const try {
  const auto function = xdr::decode<xdr::Function>(call.function);
  const Record* record = records_.find(record_key(function));
  if (record == nullptr) return std::nullopt;
  if (record->discoveries % longest_pause != 0 && !std::has_single_bit(record->discoveries))
    return std::nullopt;

  const Precedent& old = *record->precedent;
  const Address source = source_of(call);
  Substitution substitution;
  substitution.add(old.function.arguments, function.arguments);
  substitution.add(Value::of_address(old.source), Value::of_address(source));

  Discovery guess;
  const auto moved = [&](const Bytes& key) {
    return substitution.applied_to_key(counted_on(key, old.counts, record->good_guesses + 1));
  };
  guess.read_write = mapped(old.used.read_write, moved);
  guess.read_only = mapped(old.used.read_only, moved);
  std::vector<xdr::AuthEntry> auth;
  for (const Bytes& old_entry : old.used.auth) {
    const auto entry = xdr::decode<xdr::AuthEntry>(old_entry);
    xdr::AuthEntry& fresh = auth.emplace_back(xdr::AuthEntry{
        .signer = entry.signer.empty() ? old.source : entry.signer, .root = entry.root});
    substitution.apply(fresh.signer);
    substitution.apply(fresh.root);
    // Two arguments that were equal may now differ, which a substitution cannot tell.
    if (entry.root.function == old.function) fresh.root.function = function;
    if (fresh.signer.kind != AddressKind::account) return std::nullopt;
  }
  guess.auth = auth_as_recorded(std::move(auth), call);
  return guess;
} catch (const Malformed&) {
  return std::nullopt;  // A new argument does not fit where the old one was.
}

void Precedents::note_good_guess(const Invocation& call) {
  const Bytes key = record_key(xdr::decode<xdr::Function>(call.function));
  const Record& record = *records_.find(key);
  if (record.discoveries > 0 || !record.precedent->counts.empty())
    records_.set(key, {record.precedent, 0, record.good_guesses + 1});
}

void Precedents::note_discovery(const Invocation& call) {
  Precedent precedent{
      xdr::decode<xdr::Function>(call.function), source_of(call), {.auth = call.auth}};
  if (precedent.function.type != xdr::FunctionType::invoke) return;
  Discovery& used = precedent.used;
  for (const LedgerEntry& entry : call.footprint) {
    if (!xdr::is_nonce(entry.key))
      (entry.writable ? used.read_write : used.read_only).push_back(entry.key);
  }
  const Bytes key = record_key(precedent.function);
  const Record* old = records_.find(key);
  if (old != nullptr) precedent.counts = counts_in(old->precedent->used, used);
  for (const Value& argument : precedent.function.arguments)
    for_each_part(argument, [&](const Value& part) { precedent.counts.erase(part); });
  records_.set(key, {std::make_shared<const Precedent>(std::move(precedent)),
                     old != nullptr ? old->discoveries + 1 : 0});
}

}  // namespace soroprof
