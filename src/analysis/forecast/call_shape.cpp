#include "analysis/forecast/call_shape.h"

#include <algorithm>

#include "analysis/forecast/numbers.h"
#include "base/lists.h"
#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Other values take a few more instructions or fewer. A fee that moves by less than this share
// cannot move a bill by more.
constexpr std::uint64_t fee_parts = 400;

std::uint64_t fee_without_extensions(const MadeCall& call, const std::set<Bytes>& keys) {
  const Outcome outcome = without_extensions(call.outcome, keys);
  const Fee fee = fee_for(as_declared({call.invocation}, outcome), outcome);
  return non_negative(fee.total());
}

std::optional<std::vector<Wide>> step_between(const Bytes& key, const Bytes& next) {
  if (xdr::is_code(key) || xdr::owner_of(key) != xdr::owner_of(next)) return std::nullopt;
  const auto value = xdr::decode<Value>(xdr::value_in(key));
  const auto next_value = xdr::decode<Value>(xdr::value_in(next));
  if (with_numbers(value, numbers_in(next_value)) != next_value) return std::nullopt;
  return differences(numbers_in(value), numbers_in(next_value));
}

}  // namespace

Outcome without_extensions(Outcome outcome, const std::set<Bytes>& keys) {
  for (EntryChange& change : outcome.changes) {
    if (keys.contains(change.key) && change.old_live_until != 0)
      change.new_live_until = change.old_live_until;
  }
  return outcome;
}

std::vector<Wide> numbers_in_key(ByteView ledger_key) {
  const ByteView value = xdr::value_in(ledger_key);
  return value.empty() ? std::vector<Wide>() : numbers_in(xdr::decode<Value>(value));
}

std::shared_ptr<const CallShape> CallShape::shared_by(const MadeCall& first,
                                                      const MadeCall& second) {
  const auto shape = std::make_shared<CallShape>();
  if (!second.passes()) return first.passes() ? nullptr : shape;
  shape->passes_ = true;
  for (const LedgerEntry& entry : second.invocation.footprint) {
    if (first.invocation.find(entry.key) != nullptr) shape->fixed_.insert(entry.key);
  }
  shape->keys_ = shape->keys_of(second);
  const bool is_steady = std::ranges::all_of(shape->keys_, [](const KeyShape& key) {
    return !key.is_restored && (key.fixed_key.empty() || key.size_before == key.size_after);
  });
  if (!is_steady) return nullptr;
  shape->fee_ = fee_without_extensions(second, shape->fixed_);
  if (!shape->fits(first)) return nullptr;
  const std::vector<PassingKey> earlier = shape->sorted_passing_keys(first);
  shape->passing_ = shape->sorted_passing_keys(second);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    PassingKey& key = shape->passing_.at(i);
    key.step = step_between(earlier[i].key, key.key);
    // A key that counts up can be brought back, but only as it was when it was created.
    const std::size_t size = second.invocation.entry_at(key.key).size();
    const EntryChange* change = second.change_of(key.key);
    const bool grows = change != nullptr && change->entry.size() > size;
    if (size > 0 && (!key.step || grows)) shape->needs_earlier_calls_ = true;
  }
  return shape;
}

bool CallShape::fits(const MadeCall& call) const {
  if (!passes_ || !call.passes()) return passes_ == call.passes();
  if (keys_of(call) != keys_) return false;
  const std::uint64_t fee = fee_without_extensions(call, fixed_);
  return std::max(fee, fee_) - std::min(fee, fee_) <= fee_ / fee_parts;
}

std::vector<CallShape::KeyShape> CallShape::keys_of(const MadeCall& call) const {
  std::vector<KeyShape> keys = mapped(call.invocation.footprint, [&](const LedgerEntry& entry) {
    const bool is_fixed = fixed_.contains(entry.key);
    const EntryChange* change = entry.writable ? call.change_of(entry.key) : nullptr;
    return KeyShape{is_fixed ? entry.key : Bytes(),
                    is_fixed ? "" : key_pattern(storage_key_of(entry.key)).text,
                    entry.writable,
                    entry.restored,
                    entry.entry.size(),
                    change != nullptr ? change->entry.size() : entry.entry.size()};
  });
  std::ranges::sort(keys);
  return keys;
}

// Those of one pattern keep the order of their numbers from call to call.
std::vector<PassingKey> CallShape::sorted_passing_keys(const MadeCall& call) const {
  std::vector<PassingKey> keys;
  for (const LedgerEntry& entry : call.invocation.footprint) {
    if (xdr::has_ttl(entry.key) && !xdr::is_nonce(entry.key) && !fixed_.contains(entry.key))
      keys.push_back({key_pattern(storage_key_of(entry.key)), entry.key});
  }
  std::ranges::sort(keys, {}, [](const PassingKey& it) { return std::tie(it.pattern, it.key); });
  return keys;
}

std::vector<PassingKey> CallShape::passing_keys(const MadeCall& call) const {
  if (passing_.empty()) return {};
  std::vector<PassingKey> keys = sorted_passing_keys(call);
  if (!std::ranges::equal(keys, passing_, {}, &PassingKey::pattern, &PassingKey::pattern))
    return {};
  for (std::size_t i = 0; i < keys.size(); ++i) keys[i].step = passing_[i].step;
  return keys;
}

}  // namespace soroprof
