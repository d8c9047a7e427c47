#include "workload/tests/env_state.h"

#include <algorithm>
#include <set>

#include "stellar/structures.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

Bytes hash_of_write(const LedgerEntry& written) {
  // The key of code is its hash already.
  const ByteView value = written.exists() && xdr::is_code(written.key) ? ByteView(written.key)
                                                                       : ByteView(written.entry);
  return sha256((sized(written.key) + big_endian32(written.live_until)).append(value));
}

// An instance holds many keys in one entry. This makes in `ours` the changes that turned `before`
// into `after`, and leaves its other keys alone.
Bytes merged_instance(ByteView ours, ByteView before, ByteView after) {
  auto merged = xdr::decode<xdr::DataEntry>(ours);
  const Value old = xdr::decode<xdr::DataEntry>(before).value;
  const Value now = xdr::decode<xdr::DataEntry>(after).value;
  if (old.bytes != now.bytes) merged.value.bytes = now.bytes;  // The executable.
  for (const auto& [key, value] : old.entries) {
    if (now.find(key) == nullptr) merged.value.erase(key);
  }
  for (const auto& [key, value] : now.entries) {
    const Value* earlier = old.find(key);
    if (earlier == nullptr || *earlier != value) merged.value.set(key, value);
  }
  return xdr::encode(merged);
}

}  // namespace

bool is_same_value(ByteView entry, ByteView other) {
  if (entry.empty() || other.empty()) return entry == other;
  return xdr::value_of(entry) == xdr::value_of(other);
}

void EnvState::commit(const TestLedger& before, const Writes& writes) {
  lay_changes(before.after_call(), writes);
  for (const auto& [key, entry] : writes) put(entry);
}

LedgerEntry EnvState::find(const TestLedger& ledger, const Bytes& key, TtlsOf ttls) const {
  const auto ours = written_.find(key);
  if (ours == written_.end()) return ledger.find(key, ttls, *mainnet_);
  LedgerEntry found = ours->second;
  if (const TestEntry own = ledger.stored(key);
      ttls == TtlsOf::test && own.exists() && found.exists()) {
    found.live_until = own.live_until;
  } else {
    // A test may turn its ledger's number back, and no entry can have more than the longest TTL.
    const std::int64_t longest = ttls == TtlsOf::test ? ledger.limits.max : mainnet_->max_ttl;
    found.live_until = static_cast<std::uint32_t>(
        std::min<std::int64_t>(found.live_until, ledger.info.sequence + longest - 1));
  }
  return found;
}

bool EnvState::departs_at(const TestLedger& ledger, const Bytes& key) const {
  const auto ours = written_.find(key);
  return ours != written_.end() && !is_same_value(ours->second.entry, ledger.entry_at(key));
}

void EnvState::lay_changes(const TestLedger& ledger, const Writes& skipped) {
  std::set<Bytes> keys;
  for (std::size_t moment = moment_ + 1; moment <= ledger.moment; ++moment) {
    for (const auto& [key, entry] : ledger.history->changes()[moment]) {
      if (written_.contains(key) && !skipped.contains(key)) keys.insert(key);
    }
  }
  for (const Bytes& key : keys) lay(key, ledger);
  moment_ = std::max(moment_, ledger.moment);
  if (sequence_ == ledger.info.sequence) return;
  sequence_ = ledger.info.sequence;

  // Tests check that a temporary entry expires, so it does when theirs does.
  std::vector<Bytes> expired;
  for (const auto& [key, entry] : written_) {
    if (xdr::is_temporary(key) && ledger.find(key, TtlsOf::test, *mainnet_).has_expired(sequence_))
      expired.push_back(key);
  }
  for (const Bytes& key : expired) forget(key);
}

void EnvState::lay(const Bytes& key, const TestLedger& ledger) {
  const TestEntry before = ledger.history->find(key, moment_);
  const TestEntry after = ledger.history->find(key, ledger.moment);
  if (!before.exists() && !after.exists()) return;
  if (!before.exists() || !after.exists()) return forget(key);
  LedgerEntry ours = written_.at(key);
  if (!is_same_value(before.entry, after.entry)) {
    if (!ours.exists()) return forget(key);
    ours.entry = xdr::is_instance(key) ? merged_instance(ours.entry, before.entry, after.entry)
                                       : *after.entry;
  }
  if (ours.exists() && before.live_until != after.live_until)
    ours.live_until =
        std::max(ours.live_until, ledger.find(key, TtlsOf::as_on_mainnet, *mainnet_).live_until);
  put(std::move(ours));
}

void EnvState::put(LedgerEntry entry) {
  const Bytes key = entry.key;
  forget(key);
  digest_.toggle(hash_of_write(entry));
  written_.emplace(key, std::move(entry));
}

void EnvState::forget(const Bytes& key) {
  if (const auto removed = written_.extract(key)) digest_.toggle(hash_of_write(removed.mapped()));
}

}  // namespace soroprof
