#include "workload/tests/replay_ledger.h"

#include <algorithm>

#include "base/json.h"
#include "ledger/sandbox/local_ledger.h"
#include "stellar/xdr.h"

namespace soroprof {

Settings ReplayLedger::settings() const {
  Settings chosen = *mainnet_settings;
  if (ttls != TtlsOf::test) return chosen;
  chosen.min_temporary_ttl = call->ledger.limits.min_temporary;
  chosen.min_persistent_ttl = call->ledger.limits.min_persistent;
  chosen.max_ttl = call->ledger.limits.max;
  return chosen;
}

LedgerEntry ReplayLedger::find(const Bytes& key) const {
  LedgerEntry found = state->find(call->ledger, key, ttls);
  if (xdr::is_code(key)) return with_our_code(std::move(found));
  if (!xdr::is_instance(key) || !found.exists()) return found;
  if (const auto hash = code->hashes.find(xdr::owner_of(key)); hash != code->hashes.end()) {
    found.entry = xdr::with_wasm_hash(found.entry, hash->second);
  } else if (call->ledger.is_native(found.entry)) {
    // The sandbox knows a native contract by this hash.
    found.entry = xdr::with_wasm_hash(found.entry, sha256(""));
  }
  return found;
}

LedgerEntry ReplayLedger::with_our_code(LedgerEntry found) const {
  const auto& entries =
      code->made_entries.contains(found.key) ? code->made_entries : *build_entries;
  const auto ours = entries.find(found.key);
  if (ours == entries.end()) return found;
  std::uint32_t live_until = found.live_until;
  // A contract extends the TTL of its code along with that of its instance.
  for (const auto& [address, hash] : code->hashes) {
    if (hash == xdr::hash_in(found.key))
      live_until = std::max(live_until,
                            state->find(call->ledger, xdr::instance_key(address), ttls).live_until);
  }
  if (live_until == 0) live_until = fresh_live_until(found.key, call->ledger.info.sequence);
  return LedgerEntry::at_rest(found.key, found.exists() ? found.entry : ours->second, live_until);
}

bool ReplayLedger::is_mocked(const std::string& signer) const {
  return is_contract_address(signer) && !code->hashes.contains(signer) &&
         call->ledger.is_native(call->ledger.entry_at(xdr::instance_key(signer)));
}

std::optional<Discovery> ReplayLedger::footprint_of_test() const {
  // A mock reads what its stand-in does not, and a call that fails forgets its auth.
  const bool has_own_auth = call->auth && !call->auth->empty();
  if (has_own_auth || !code->made_entries.empty() || call->is_varied || !call->succeeded())
    return std::nullopt;
  Discovery found = call->seen;
  for (const auto& [address, hash] : code->hashes) add_once(found.read_only, xdr::code_key(hash));
  const std::uint32_t now = call->ledger.info.sequence;
  for (std::vector<Bytes>* keys : {&found.read_only, &found.read_write}) {
    std::erase_if(*keys, [&](const Bytes& key) {
      return xdr::is_code(key) && call->ledger.is_placeholder(xdr::hash_in(key));
    });
    // Other values may lead to other keys. Restoring an entry writes it, and the test's TTLs are
    // not those of this run.
    for (const Bytes& key : *keys) {
      if (state->departs_at(call->ledger, key) || find(key).has_expired(now) ||
          call->ledger.find(key, TtlsOf::test, *mainnet_settings).has_expired(now))
        return std::nullopt;
    }
  }
  return found;
}

LedgerEntry ReplayLedger::on_mainnet(const Bytes& key) const {
  return state->find(call->ledger, key, TtlsOf::as_on_mainnet);
}

std::uint32_t ReplayLedger::fresh_live_until(const Bytes& key, std::uint32_t sequence) const {
  return sequence - 1 +
         static_cast<std::uint32_t>(xdr::is_temporary(key) ? mainnet_settings->min_temporary_ttl
                                                           : mainnet_settings->min_persistent_ttl);
}

// `given` is what the run began with, and `written` what it made of that.
Bytes ReplayLedger::without_stand_ins(const LedgerEntry& given, Bytes written) const {
  const LedgerEntry own = on_mainnet(given.key);
  if (written.empty() || !given.exists() || is_same_value(given.entry, own.entry)) return written;
  if (xdr::key_type(given.key) == xdr::EntryType::account) {
    // It was given a signer of ours, and a call can change nothing but its balance.
    Json account = xdr::to_json("LedgerEntry", own.entry);
    account["data"]["account"]["balance"] =
        xdr::to_json("LedgerEntry", written)["data"]["account"]["balance"];
    return xdr::from_json("LedgerEntry", account);
  }
  // An instance was given our code. Unless the call upgraded it, it gets the test's code back.
  if (!xdr::is_instance(given.key) || xdr::wasm_hash_in(written) != xdr::wasm_hash_in(given.entry))
    return written;
  const Bytes hash = xdr::wasm_hash_in(call->ledger.after_call().entry_at(given.key));
  return hash.empty() ? written : xdr::with_wasm_hash(written, hash);
}

// Empty if the run left the entry as it was, or if the entry only stood in.
std::optional<LedgerEntry> ReplayLedger::changed(const LedgerEntry& given,
                                                 const EntryChange& change) const {
  const LedgerEntry own = on_mainnet(given.key);
  if (given.exists() && !own.exists()) return std::nullopt;
  const bool has_new_value = change.writable && !is_same_value(change.entry, given.entry);
  if (!has_new_value && (!given.exists() || change.new_live_until <= own.live_until))
    return std::nullopt;
  LedgerEntry now =
      has_new_value ? LedgerEntry::at_rest(given.key, without_stand_ins(given, change.entry)) : own;
  // A run with the test's limits on TTLs must not leave an entry with less than mainnet would.
  if (now.exists() && xdr::has_ttl(now.key))
    now.live_until = std::max(
        change.new_live_until,
        given.exists() ? own.live_until : fresh_live_until(now.key, call->ledger.info.sequence));
  return now;
}

Writes ReplayLedger::writes_of(const Invocation& invocation, const Outcome& outcome) const {
  TestLedger after = call->ledger.after_call();
  Writes writes;
  for (const auto& [key, now] : after.history->changes()[after.moment]) {
    // An entry that the call only fetched from a snapshot is among the changes too.
    if (now.live_until != call->ledger.stored(key).live_until ||
        after.entry_at(key) != call->ledger.entry_at(key))
      writes[key] = on_mainnet(key);
  }
  for (const EntryChange& change : outcome.changes) {
    const LedgerEntry* given = invocation.find(change.key);
    if (auto now = given != nullptr ? changed(*given, change) : std::nullopt)
      writes[change.key] = std::move(*now);
  }
  // Mocked auth uses the same nonces in each call, so only the test's own are ever used up.
  std::erase_if(writes, [&](const auto& write) {
    return xdr::is_nonce(write.first) || code->keys_of_mocks.contains(write.first);
  });
  if (!call->is_constructor) return writes;

  // What is made before the first call counts as made at it: see EnvHistory::first_sequence.
  after.info.sequence = std::max(after.info.sequence, after.history->first_sequence.value_or(0));
  for (auto& [key, entry] : writes) {
    if (!entry.exists() || !xdr::has_ttl(key)) continue;
    const LedgerEntry in_test = after.find(key, TtlsOf::as_on_mainnet, *mainnet_settings);
    entry.live_until = in_test.exists()
                           ? in_test.live_until
                           : std::max(entry.live_until, fresh_live_until(key, after.info.sequence));
  }
  return writes;
}

}  // namespace soroprof
