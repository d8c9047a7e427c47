// What a test gives to its contracts: its calls, its ledger's clock, what it writes into the ledger
// by itself, and what its mocks answer. A test that draws from the clock or from a random source
// gives other inputs in each run, and then its costs change with no change to any contract.
#pragma once

#include <set>

#include "workload/tests/test_contracts.h"

namespace soroprof {

// It is for one test. Both arguments must outlive it.
class TestInputs {
 public:
  // `wasm` has the name of each Wasm by its hash.
  TestInputs(const TestContracts& contracts, const std::map<Bytes, std::string>& wasm)
      : contracts_(contracts), wasm_(wasm) {}

  // A short hash of all the test's inputs so far. Give it each of the test's calls, in order.
  Bytes up_to(const TestCall& call);

  std::map<const EnvHistory*, std::set<std::string>> users;  // Those that become accounts.

 private:
  [[nodiscard]] Bytes named(Bytes bytes) const;
  Bytes written_by_test(const TestLedger& ledger);

  const TestContracts& contracts_;
  const std::map<Bytes, std::string>& wasm_;
  std::map<const EnvHistory*, std::size_t> next_moments_;
  Bytes digest_;
};

}  // namespace soroprof
