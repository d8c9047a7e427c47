// Turns the users whose auth a test mocks into ordinary accounts.
//
// `Address::generate` makes a contract's address. Its auth costs a VM and no signature, and an
// asset keeps its balance in the asset's contract and not in a trustline. The test's ledger keeps
// the test's addresses, and each call sees it through this.
#pragma once

#include <map>
#include <set>

#include "stellar/renaming.h"
#include "workload/tests/capture.h"

namespace soroprof {

// Those that sign any of the calls with mocked auth, and at which the test has no contract.
std::map<const EnvHistory*, std::set<std::string>> mocked_users(const std::vector<TestCall>& calls);

class AsAccounts {
 public:
  explicit AsAccounts(std::set<std::string> users);

  // The account of each is the sandbox's of that name.
  [[nodiscard]] const std::set<std::string>& users() const { return users_; }
  [[nodiscard]] const Bytes& digest() const { return digest_; }
  [[nodiscard]] const Renaming& to_accounts() const { return to_accounts_; }
  [[nodiscard]] const Renaming& to_test() const { return to_test_; }

  // The test's ledger, as it would be if those users had been accounts all along.
  [[nodiscard]] FindEntry ledger(FindEntry entries, Bytes network_id) const;
  // The keys and the auth that a call which had `seen` in the test should have here.
  [[nodiscard]] Discovery footprint(const Discovery& seen, const FindEntry& entries) const;
  // Whether it is the key of a user's account or trustline.
  [[nodiscard]] bool is_classic_key_of_user(ByteView key) const;
  // For the test's key of a user's balance in an asset's contract, the account or the trustline
  // that takes its place. It is empty for any other key.
  [[nodiscard]] Bytes classic_key(const Bytes& key, const FindEntry& entries) const;

 private:
  [[nodiscard]] Bytes classic_entry(const Bytes& key, const FindEntry& entries,
                                    const Bytes& network_id) const;

  std::set<std::string> users_;
  Bytes digest_;
  Renaming to_accounts_;
  Renaming to_test_;
};

}  // namespace soroprof
