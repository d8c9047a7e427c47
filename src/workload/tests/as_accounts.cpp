#include "workload/tests/as_accounts.h"

#include <algorithm>

#include "base/json.h"
#include "base/lists.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// How two keys of a map compare, if the first thing in which they differ is an address.
std::optional<bool> is_less_by_address(const Json& one, const Json& other) {
  if (!one.is_structured() || one.type() != other.type()) return std::nullopt;
  if (one.contains("address") && other.contains("address"))
    return xdr::from_json("ScVal", one) < xdr::from_json("ScVal", other);
  if (one.is_object() && one.begin().key() != other.begin().key()) return std::nullopt;
  const auto [left, right] = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
  if (left == one.end() || right == other.end()) return std::nullopt;
  return is_less_by_address(*left, *right);
}

// The host refuses a map that is out of order, and accounts come before contracts.
void sort_again(Json& pairs) {
  std::vector<std::pair<std::size_t, Json>> numbered;
  for (Json& pair : pairs) numbered.emplace_back(numbered.size(), std::move(pair));
  std::ranges::stable_sort(numbered, [](const auto& one, const auto& other) {
    return is_less_by_address(field(one.second, "key"), field(other.second, "key"))
        .value_or(one.first < other.first);
  });
  pairs = mapped(numbered, &std::pair<std::size_t, Json>::second);
}

void replace_addresses(Json& json, const std::map<std::string, std::string>& addresses) {
  if (!json.is_structured()) return;
  for (Json& inner : json) replace_addresses(inner, addresses);
  for (const char* map : {"map", "storage"}) {
    if (optional_field(json, map).is_array()) sort_again(json[map]);
  }
  const Json& address = optional_field(json, "address");
  if (address.is_string() && addresses.contains(string_of(address)))
    json["address"] = addresses.at(string_of(address));
}

Bytes with_addresses(const char* type, ByteView value,
                     const std::map<std::string, std::string>& addresses) {
  Json json = xdr::to_json(type, value);
  replace_addresses(json, addresses);
  return xdr::from_json(type, json);
}

}  // namespace

AsAccounts::AsAccounts(const std::set<std::string>& users) {
  for (const std::string& user : users) users_[accounts_[user] = address_of(key_for(user))] = user;
}

std::vector<std::string> AsAccounts::users() const {
  return mapped(accounts_, [](const auto& user) { return user.first; });
}

Bytes AsAccounts::translated(const char* type, ByteView value) const {
  return with_addresses(type, value, accounts_);
}

// An account or a trustline, with the balance that the asset's contract has for that user.
Bytes AsAccounts::classic_entry(const Bytes& key, const FindEntry& entries,
                                const Bytes& network_id) const {
  const Json parts = xdr::to_json("LedgerKey", key).front();
  const auto user = users_.find(string_of(field(parts, "account_id")));
  if (user == users_.end()) return entries(key).entry;
  const Json asset = parts.contains("asset") ? parts["asset"] : Json("native");
  const std::string contract = contract_address_from({{"asset", asset}}, network_id);
  LocalLedger made({}, entries);
  const auto balance = made.contract_balance(contract, user->second);
  made.ensure_account(user->first);
  if (balance || asset != "native")
    made.set_balance(asset, contract, user->first, balance.value_or(0));
  return made.find(key).entry;
}

FindEntry AsAccounts::translated(FindEntry entries, Bytes network_id) const {
  return
      [this, entries = std::move(entries), network_id = std::move(network_id)](const Bytes& key) {
        if (xdr::is_code(key)) return entries(key);
        if (!xdr::has_ttl(key))
          return LedgerEntry::at_rest(key, classic_entry(key, entries, network_id));
        LedgerEntry found = entries(with_addresses("LedgerKey", key, users_));
        found.key = key;
        if (found.exists()) found.entry = translated("LedgerEntry", found.entry);
        return found;
      };
}

}  // namespace soroprof
