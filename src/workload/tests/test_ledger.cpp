#include "workload/tests/test_ledger.h"

#include <algorithm>

#include "engine/host/host_files.h"
#include "engine/wasm/module.h"
#include "stellar/xdr.h"

namespace soroprof {

void SetDigest::toggle(ByteView hash) {
  for (std::size_t i = 0; i < hash.size(); ++i) bytes[i] = static_cast<char>(bytes[i] ^ hash[i]);
}

void EnvHistory::set(const Bytes& key, TestEntry entry) {
  const std::size_t now = changes_.size() - 1;
  if (const TestEntry before = find(key, now); before.exists()) entry.created = before.created;
  Versions& versions = versions_[key];
  SetDigest& digest = xdr::is_nonce(key) ? nonce_digest_ : digest_;
  digest.toggle(versions.latest_hash);
  versions.latest_hash =
      entry.exists()
          ? sha256(*entry.entry + big_endian32(entry.live_until) + big_endian32(entry.created))
          : "";
  digest.toggle(versions.latest_hash);
  versions.moments.push_back(now);
  changes_.back()[key] = std::move(entry);
}

std::size_t EnvHistory::end_moment() {
  changes_.emplace_back();
  return changes_.size() - 2;
}

TestEntry EnvHistory::find(const Bytes& key, std::size_t moment) const {
  const auto found = versions_.find(key);
  if (found == versions_.end()) return {};
  const std::vector<std::size_t>& moments = found->second.moments;
  const auto later = std::ranges::upper_bound(moments, moment);
  return later == moments.begin() ? TestEntry() : changes_[*std::prev(later)].at(key);
}

Bytes EnvHistory::digest(bool with_nonces) const {
  return with_nonces ? digest_.bytes + nonce_digest_.bytes : digest_.bytes;
}

std::uint32_t TestLedger::replay_protocol() const {
  return info.protocol > default_protocol && has_host(info.protocol) ? info.protocol
                                                                     : default_protocol;
}

TestEntry TestLedger::stored(const Bytes& key) const {
  const auto found = fetched.find(key);
  return found != fetched.end() ? found->second : history->find(key, moment);
}

ByteView TestLedger::entry_at(const Bytes& key) const { return *stored(key).entry; }

bool TestLedger::is_placeholder(ByteView wasm_hash) const {
  constexpr std::size_t longest_placeholder = 300;
  const ByteView code = entry_at(xdr::code_key(wasm_hash));
  if (code.empty()) return wasm_hash == sha256("");
  return code.size() < longest_placeholder && !wasm::looks_like_wasm(xdr::wasm_of(code));
}

std::vector<Bytes> TestLedger::wasm_in_history() const {
  std::vector<Bytes> hashes;
  for (TestLedger then{.history = history}; then.moment < history->changes().size();
       ++then.moment) {
    for (const auto& [key, stored] : history->changes()[then.moment]) {
      if (xdr::is_code(key) && stored.exists() && !then.is_placeholder(xdr::hash_in(key)))
        hashes.emplace_back(xdr::hash_in(key));
    }
  }
  return hashes;
}

bool TestLedger::is_native(ByteView instance_entry) const {
  const Bytes hash = xdr::wasm_hash_in(instance_entry);
  return !hash.empty() && is_placeholder(hash);
}

LedgerEntry TestLedger::find(const Bytes& key, TtlsOf ttls, const Settings& settings) const {
  const TestEntry own = stored(key);
  LedgerEntry found = LedgerEntry::at_rest(key, own.entry, own.live_until);
  if (ttls != TtlsOf::as_on_mainnet || !found.exists() || !xdr::has_ttl(key)) return found;
  const bool is_temporary = xdr::is_temporary(key);
  // A contract can see that a temporary entry has expired, and tests check that it does.
  if (is_temporary && found.has_expired(info.sequence)) return found;
  const std::int64_t at_first =
      is_temporary ? settings.min_temporary_ttl : settings.min_persistent_ttl;
  const std::uint32_t created = std::max(own.created, history->first_sequence.value_or(0));
  std::int64_t live_until = own.live_until;
  if (!fetched.contains(key) &&
      at_first > (is_temporary ? limits.min_temporary : limits.min_persistent))
    live_until = std::max(live_until, created + at_first - 1);
  found.live_until =
      static_cast<std::uint32_t>(std::min(live_until, info.sequence + settings.max_ttl - 1));
  return found;
}

}  // namespace soroprof
