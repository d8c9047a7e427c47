#include "workload/tests/as_accounts.h"

#include <algorithm>

#include "base/lists.h"
#include "ledger/sandbox/local_ledger.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

using Addresses = std::map<Address, Address>;

void replace_in(Address& address, const Addresses& addresses) {
  if (const auto found = addresses.find(address); found != addresses.end()) address = found->second;
}

void replace_in(Value& whole, const Addresses& addresses) {
  for_each_part(whole, [&](Value& part) {
    if (part.is(ValueKind::address) && addresses.contains(part.address()))
      part = Value::of_address(addresses.at(part.address()));
    // The host refuses a map that is out of order, and accounts come before contracts.
    std::ranges::sort(part.entries, {}, &MapEntry::key);
  });
}

void replace_in(xdr::AuthTree& tree, const Addresses& addresses) {
  replace_in(tree.function.origin.deployer, addresses);
  for (Value& argument : tree.function.arguments) replace_in(argument, addresses);
  for (xdr::AuthTree& below : tree.below) replace_in(below, addresses);
}

}  // namespace

AsAccounts::AsAccounts(const std::set<std::string>& users) {
  for (const std::string& name : users) {
    const Address user = Address::of(name);
    accounts_[user] = Address::of_public_key(key_for(name).public_key());
    users_[accounts_[user]] = user;
  }
}

std::vector<std::string> AsAccounts::users() const {
  auto names = mapped(accounts_, [](const auto& user) { return user.first.text(); });
  std::ranges::sort(names);
  return names;
}

Bytes AsAccounts::value(ByteView encoded) const {
  auto decoded = xdr::decode<Value>(encoded);
  replace_in(decoded, accounts_);
  return xdr::encode(decoded);
}

Bytes AsAccounts::auth(ByteView encoded) const {
  auto entry = xdr::decode<xdr::AuthEntry>(encoded);
  replace_in(entry.signer, accounts_);
  replace_in(entry.signature, accounts_);
  replace_in(entry.root, accounts_);
  return xdr::encode(entry);
}

// An account or a trustline, with the balance that the asset's contract has for that user.
Bytes AsAccounts::classic_entry(const Bytes& key, const FindEntry& entries,
                                const Bytes& network_id) const {
  const auto parts = xdr::decode<xdr::LedgerKey>(key);
  if (!users_.contains(parts.owner)) return *entries(key).entry;
  const std::string account = parts.owner.text();
  const std::string contract =
      xdr::ContractOrigin{.asset = parts.asset}.address_on(network_id).text();
  LocalLedger made({}, entries);
  const auto balance = made.contract_balance(contract, users_.at(parts.owner).text());
  made.ensure_account(account);
  if (balance || parts.asset.type != xdr::AssetType::native)
    made.set_balance(parts.asset, contract, account, balance.value_or(0));
  return *made.find(key).entry;
}

FindEntry AsAccounts::ledger(FindEntry entries, Bytes network_id) const {
  return [this, entries = std::move(entries), network = std::move(network_id)](const Bytes& key) {
    if (xdr::is_code(key)) return entries(key);
    if (!xdr::has_ttl(key)) return LedgerEntry::at_rest(key, classic_entry(key, entries, network));
    auto key_in_test = xdr::decode<xdr::LedgerKey>(key);
    replace_in(key_in_test.key, users_);
    const LedgerEntry found = entries(xdr::encode(key_in_test));
    if (!found.exists()) return LedgerEntry{key};
    auto data = xdr::decode<xdr::DataEntry>(found.entry);
    replace_in(data.key, accounts_);
    replace_in(data.value, accounts_);
    return LedgerEntry::at_rest(key, xdr::encode(data), found.live_until);
  };
}

}  // namespace soroprof
