#include "workload/tests/replay_ledger.h"

#include <algorithm>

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
  LedgerEntry found = call->ledger.find(key, ttls, *mainnet_settings);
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
    if (ttls != TtlsOf::test_entries && hash == xdr::hash_in(found.key))
      live_until = std::max(
          live_until,
          call->ledger.find(xdr::instance_key(address), ttls, *mainnet_settings).live_until);
  }
  if (live_until == 0)
    live_until = call->ledger.info.sequence +
                 static_cast<std::uint32_t>(mainnet_settings->min_persistent_ttl) - 1;
  return LedgerEntry::at_rest(found.key, found.exists() ? *found.entry : ours->second, live_until);
}

bool ReplayLedger::is_mocked(const std::string& signer) const {
  return is_contract_address(signer) && !code->hashes.contains(signer) &&
         call->ledger.is_native(call->ledger.entry_at(xdr::instance_key(signer)));
}

std::optional<Discovery> ReplayLedger::footprint_of_test() const {
  // A mock reads what its stand-in does not, and a call that fails forgets its auth.
  const bool has_own_auth = call->auth && !call->auth->empty();
  if (has_own_auth || !code->made_entries.empty() || call->result.empty() ||
      xdr::error_in(call->result))
    return std::nullopt;
  Discovery found = call->seen;
  for (const auto& [address, hash] : code->hashes) add_once(found.read_only, xdr::code_key(hash));
  const std::uint32_t now = call->ledger.info.sequence;
  for (std::vector<Bytes>* keys : {&found.read_only, &found.read_write}) {
    std::erase_if(*keys, [&](const Bytes& key) {
      return xdr::is_code(key) && call->ledger.is_placeholder(xdr::hash_in(key));
    });
    // Restoring an entry writes it, and the test's TTLs are not those of this run.
    for (const Bytes& key : *keys) {
      if (find(key).has_expired(now) ||
          call->ledger.find(key, TtlsOf::test, *mainnet_settings).has_expired(now))
        return std::nullopt;
    }
  }
  return found;
}

}  // namespace soroprof
