#include "ledger/sandbox/precedents.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.h"
#include "base/lists.h"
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

Bytes record_key(const xdr::Function& function) { return function.contract.id + function.name; }

Address source_of(const Invocation& call) { return {AddressKind::account, call.source}; }

}  // namespace

struct Precedents::Precedent {
  xdr::Function function;
  Address source;
  Discovery used;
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
  for (const Bytes& key : old.used.read_write)
    guess.read_write.push_back(substitution.applied_to_key(key));
  for (const Bytes& key : old.used.read_only)
    guess.read_only.push_back(substitution.applied_to_key(key));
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
  if (record.discoveries > 0) records_.set(key, {record.precedent});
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
  records_.set(key, {std::make_shared<const Precedent>(std::move(precedent)),
                     old != nullptr ? old->discoveries + 1 : 0});
}

}  // namespace soroprof
