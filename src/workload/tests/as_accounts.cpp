#include "workload/tests/as_accounts.h"

#include <algorithm>

#include "base/lists.h"
#include "ledger/sandbox/local_ledger.h"
#include "stellar/standard_keys.h"

namespace soroprof {
namespace {

struct EnvAddresses {
  std::set<std::string> signers;
  std::set<std::string> contracts;
  std::set<std::string> given_mocks;  // `mock_auths` registers a contract of its own at these.

  void add(const TestCall& call) {
    const auto signer_in = [](const Bytes& entry) {
      return xdr::decode<xdr::AuthEntry>(entry).signer.text();
    };
    if (!call.is_constructor) contracts.insert(call.contract);
    for (const NativeCall& native : call.natives) {
      (native.is_mock_auth() ? given_mocks : contracts).insert(native.contract);
      if (native.is_mock_auth()) signers.insert(native.contract);
    }
    if (!call.auth) {
      for (const Bytes& entry : call.seen.auth) signers.insert(signer_in(entry));
    }
  }
};

bool ever_has_instance(const EnvHistory& history, const std::string& address) {
  return history.find(xdr::instance_key(address), history.changes().size()).exists();
}

}  // namespace

std::map<const EnvHistory*, std::set<std::string>> mocked_users(
    const std::vector<TestCall>& calls) {
  std::map<const EnvHistory*, EnvAddresses> envs;
  for (const TestCall& call : calls) {
    envs[call.ledger.history.get()].add(call);
    for (const TestCall& constructor : call.constructors)
      envs[constructor.ledger.history.get()].add(constructor);
  }
  std::map<const EnvHistory*, std::set<std::string>> users;
  for (const auto& [history, env] : envs) {
    std::set<std::string>& its = users[history];
    for (const std::string& signer : env.signers) {
      if (is_contract_address(signer) && !env.contracts.contains(signer) &&
          (env.given_mocks.contains(signer) || !ever_has_instance(*history, signer)))
        its.insert(signer);
    }
  }
  return users;
}

AsAccounts::AsAccounts(std::set<std::string> users) : users_(std::move(users)) {
  for (const std::string& name : users_) {
    const Address account = Address::of_public_key(key_for(name).public_key());
    to_accounts_.add(Address::of(name), account);
    to_test_.add(account, Address::of(name));
    digest_ = sha256(digest_ + name);
  }
}

bool AsAccounts::is_classic_key_of_user(ByteView key) const {
  return !xdr::has_ttl(key) && to_test_.renames(xdr::decode<xdr::LedgerKey>(key).owner);
}

// An account or a trustline, with the balance that the asset's contract has for that user.
Bytes AsAccounts::classic_entry(const Bytes& key, const FindEntry& entries,
                                const Bytes& network_id) const {
  const auto parts = xdr::decode<xdr::LedgerKey>(key);
  if (!to_test_.renames(parts.owner)) return *entries(key).entry;
  const std::string account = parts.owner.text();
  const std::string contract =
      xdr::ContractOrigin{.asset = parts.asset}.address_on(network_id).text();
  LocalLedger made({}, entries);
  const auto balance = made.contract_balance(contract, to_test_.address(parts.owner).text());
  made.ensure_account(account);
  if (balance || parts.asset.type != xdr::AssetType::native)
    made.set_balance(parts.asset, contract, account, balance.value_or(0));
  return *made.find(key).entry;
}

FindEntry AsAccounts::ledger(FindEntry entries, Bytes network_id) const {
  return [this, entries = std::move(entries), network = std::move(network_id)](const Bytes& key) {
    if (xdr::is_code(key)) return entries(key);
    if (!xdr::has_ttl(key)) return LedgerEntry::at_rest(key, classic_entry(key, entries, network));
    const LedgerEntry found = entries(to_test_.key(key));
    if (!found.exists()) return LedgerEntry{key};
    return LedgerEntry::at_rest(key, to_accounts_.entry(found.entry), found.live_until);
  };
}

Bytes AsAccounts::classic_key(const Bytes& key, const FindEntry& entries) const {
  const Address holder = holder_of_balance(key);
  if (!to_accounts_.renames(holder)) return {};
  const auto asset = asset_in(entries(xdr::instance_key(xdr::owner_of(key))).entry);
  if (!asset) return {};
  const bool is_native = asset->type == xdr::AssetType::native;
  return xdr::encode(
      xdr::LedgerKey{.type = is_native ? xdr::EntryType::account : xdr::EntryType::trustline,
                     .owner = to_accounts_.address(holder),
                     .asset = *asset});
}

Discovery AsAccounts::footprint(const Discovery& seen, const FindEntry& entries) const {
  // An asset's contract reads its issuer's flags for a balance that is not there, unless that is an
  // account's.
  std::set<Bytes> spared_issuers;
  std::set<Bytes> needed_issuers;
  const auto renamed = [&](const Bytes& key) {
    Bytes classic = classic_key(key, entries);
    if (!holder_of_balance(key).empty() && !entries(key).exists()) {
      const auto asset = asset_in(entries(xdr::instance_key(xdr::owner_of(key))).entry);
      if (asset && !asset->issuer.empty())
        (classic.empty() ? needed_issuers : spared_issuers)
            .insert(xdr::account_key(asset->issuer.text()));
    }
    return classic.empty() ? to_accounts_.key(key) : classic;
  };
  Discovery found{
      .read_only = mapped(seen.read_only, renamed),
      .read_write = mapped(seen.read_write, renamed),
      .auth = mapped(seen.auth, [&](const Bytes& it) { return to_accounts_.auth(it); })};
  std::erase_if(found.read_only, [&](const Bytes& key) {
    // The check of a user's auth has looked for its instance.
    if (xdr::is_instance(key)) return !is_contract_address(xdr::owner_of(key));
    return spared_issuers.contains(key) && !needed_issuers.contains(key);
  });
  return found;
}

}  // namespace soroprof
