// Turns the users whose auth a test mocks into ordinary accounts.
//
// `Address::generate` makes a contract's address. Its auth costs a VM and no signature, and an
// asset keeps its balance in the asset's contract and not in a trustline.
#pragma once

#include <map>
#include <set>

#include "base/json_fwd.h"
#include "engine/host/ledger_entry.h"

namespace soroprof {

class AsAccounts {
 public:
  explicit AsAccounts(const std::set<std::string>& users);

  // The account of each is the sandbox's of that name.
  [[nodiscard]] std::vector<std::string> users() const;
  // The same XDR value, with each user's account in place of its address.
  [[nodiscard]] Bytes translated(const char* type, ByteView value) const;
  // The test's ledger, as it would be if those users had been accounts all along.
  [[nodiscard]] FindEntry translated(FindEntry entries, Bytes network_id) const;

 private:
  using Addresses = std::map<std::string, std::string>;

  [[nodiscard]] Bytes classic_entry(const Bytes& key, const FindEntry& entries,
                                    const Bytes& network_id) const;

  Addresses accounts_;  // By the test's address.
  Addresses users_;     // By account.
};

}  // namespace soroprof
