#include "analysis/forecast/funds.h"

#include "analysis/forecast/numbers.h"
#include "stellar/standard_keys.h"

namespace soroprof {
namespace {

std::vector<Wide> amounts_in(ByteView key, ByteView entry) {
  if (xdr::has_ttl(key)) return numbers_in(xdr::decode<xdr::DataEntry>(entry).value);
  return {xdr::key_type(key) == xdr::EntryType::account
              ? xdr::decode<xdr::AccountEntry>(entry).balance
              : xdr::decode<xdr::TrustlineEntry>(entry).balance};
}

bool has_fallen(const LedgerEntry& before, const EntryChange& change) {
  return change.entry.empty() ||
         amounts_in(change.key, change.entry) < amounts_in(change.key, before.entry);
}

bool has_authorised(const Invocation& call, const Address& address) {
  return std::ranges::any_of(call.auth, [&](const Bytes& entry) {
    const Address signer = xdr::decode<xdr::AuthEntry>(entry).signer;
    return signer.empty() ? address == Address{AddressKind::account, call.source}
                          : signer == address;
  });
}

}  // namespace

std::set<Bytes> refill(LocalLedger& ledger, const MadeCall& call) {
  std::set<Bytes> keys;
  for (const EntryChange& change : call.outcome.changes) {
    const LedgerEntry* before = call.invocation.find(change.key);
    if (!change.writable || before == nullptr || !before->exists()) continue;
    if (xdr::has_ttl(change.key)) {
      const Address holder = holder_of_balance(change.key);
      if (holder.empty() || !has_authorised(call.invocation, holder)) continue;
    }
    if (!has_fallen(*before, change)) continue;
    ledger.put(LedgerEntry::at_rest(change.key, before->entry,
                                    std::max(before->live_until, change.new_live_until)));
    keys.insert(change.key);
  }
  return keys;
}

Address user_of(LocalLedger& ledger, const CallRequest& request) {
  Address user;
  for (const Value& argument : xdr::decode<xdr::Function>(request.function).arguments) {
    for_each_part(argument, [&](const Value& part) {
      if (!user.empty() || !part.is(ValueKind::address)) return;
      const Address address = part.address();
      if (address.kind == AddressKind::account ||
          (address.kind == AddressKind::contract &&
           !ledger.find(xdr::instance_key(address.text())).exists()))
        user = address;
    });
  }
  return user.empty() ? Address::of(request.source) : user;
}

void copy_funds(LocalLedger& ledger, const std::set<Bytes>& balances, const Renaming& to_new_user) {
  for (const Bytes& key : balances) {
    if (to_new_user.key(key) == key) continue;
    const LedgerEntry old = ledger.find(key);
    if (xdr::has_ttl(key)) {
      ledger.put(xdr::decode<xdr::DataEntry>(to_new_user.entry(old.entry)));
    } else if (xdr::key_type(key) == xdr::EntryType::account) {
      const auto account = xdr::decode<xdr::AccountEntry>(old.entry);
      ledger.set_balance({}, "", to_new_user.address(account.address).text(), account.balance);
    } else {
      const auto line = xdr::decode<xdr::TrustlineEntry>(old.entry);
      ledger.set_balance(line.asset, "", to_new_user.address(line.holder).text(), line.balance);
    }
  }
}

}  // namespace soroprof
