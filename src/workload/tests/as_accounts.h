// Turns the users whose auth a test mocks into ordinary accounts.
//
// `Address::generate` makes a contract's address. Its auth costs a VM and no signature, and an
// asset keeps its balance in the asset's contract and not in a trustline.
#pragma once

#include <map>
#include <set>

#include "engine/host/ledger_entry.h"
#include "stellar/address.h"

namespace soroprof {

class AsAccounts {
 public:
  explicit AsAccounts(const std::set<std::string>& users);

  // The account of each is the sandbox's of that name.
  [[nodiscard]] std::vector<std::string> users() const;
  // These put each user's account in place of its address, in an ScVal or in an auth entry.
  [[nodiscard]] Bytes value(ByteView encoded) const;
  [[nodiscard]] Bytes auth(ByteView encoded) const;
  // The test's ledger, as it would be if those users had been accounts all along.
  [[nodiscard]] FindEntry ledger(FindEntry entries, Bytes network_id) const;

 private:
  [[nodiscard]] Bytes classic_entry(const Bytes& key, const FindEntry& entries,
                                    const Bytes& network_id) const;

  std::map<Address, Address> accounts_;  // By the test's address.
  std::map<Address, Address> users_;     // By account.
};

}  // namespace soroprof
