#include "workload/tests/test_ledger.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/wasm/module.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// Doing it again takes the hash out.
void mix_into(Bytes& digest, const Bytes& hash) {
  for (std::size_t i = 0; i < hash.size(); ++i) digest[i] = static_cast<char>(digest[i] ^ hash[i]);
}

TestEntry stored_in(const TestLedger& ledger, const Bytes& key) {
  const auto fetched = ledger.fetched.find(key);
  return fetched != ledger.fetched.end() ? fetched->second : ledger.history->find(key, ledger.call);
}

}  // namespace

void EnvHistory::set(const Bytes& key, TestEntry entry) {
  Versions& versions = entries_[key];
  if (const TestEntry before = find(key, calls_); before.entry) entry.created = before.created;
  Bytes& digest = xdr::is_nonce(key) ? nonce_digest_ : digest_;
  mix_into(digest, versions.latest_hash);
  versions.latest_hash =
      entry.entry
          ? sha256(*entry.entry + big_endian32(entry.live_until) + big_endian32(entry.created))
          : "";
  mix_into(digest, versions.latest_hash);
  versions.by_first_call.emplace_back(calls_, std::move(entry));
}

TestEntry EnvHistory::find(const Bytes& key, std::size_t call) const {
  const auto found = entries_.find(key);
  if (found == entries_.end()) return {};
  const auto& versions = found->second.by_first_call;
  const auto later =
      std::ranges::upper_bound(versions, call, {}, &std::pair<std::size_t, TestEntry>::first);
  return later == versions.begin() ? TestEntry() : std::prev(later)->second;
}

std::vector<Bytes> EnvHistory::keys() const {
  return mapped(entries_, [](const auto& item) { return item.first; });
}

Bytes EnvHistory::digest(bool with_nonces) const {
  return with_nonces ? digest_ + nonce_digest_ : digest_;
}

ByteView TestLedger::entry_at(const Bytes& key) const {
  const TestEntry stored = stored_in(*this, key);
  return stored.entry ? ByteView(*stored.entry) : ByteView();
}

bool TestLedger::is_placeholder(ByteView wasm_hash) const {
  constexpr std::size_t longest_placeholder = 300;
  const ByteView code = entry_at(xdr::code_key(wasm_hash));
  if (code.empty()) return wasm_hash == sha256("");
  return code.size() < longest_placeholder && !wasm::looks_like_wasm(xdr::wasm_of(code));
}

bool TestLedger::is_native(ByteView instance_entry) const {
  const Bytes hash = xdr::wasm_hash_in(instance_entry);
  return !hash.empty() && is_placeholder(hash);
}

LedgerEntry TestLedger::find(const Bytes& key, TtlsOf ttls, const Settings& settings) const {
  const TestEntry stored = stored_in(*this, key);
  LedgerEntry found =
      LedgerEntry::at_rest(key, stored.entry ? *stored.entry : "", stored.live_until);
  if (ttls != TtlsOf::as_on_mainnet || !found.exists() || !xdr::has_ttl(key)) return found;
  const bool is_temporary = xdr::is_temporary(key);
  // A contract can see that a temporary entry has expired, and tests check that it does.
  if (is_temporary && found.has_expired(info.sequence)) return found;
  const std::int64_t at_first =
      is_temporary ? settings.min_temporary_ttl : settings.min_persistent_ttl;
  std::int64_t live_until = stored.live_until;
  if (!fetched.contains(key) &&
      at_first > (is_temporary ? limits.min_temporary : limits.min_persistent))
    live_until = std::max(live_until, stored.created + at_first - 1);
  found.live_until =
      static_cast<std::uint32_t>(std::min(live_until, info.sequence + settings.max_ttl - 1));
  return found;
}

}  // namespace soroprof
