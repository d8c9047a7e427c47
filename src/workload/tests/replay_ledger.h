// The ledger that a test's call is made again on: the test's, with Wasm for its native contracts.
#pragma once

#include "workload/tests/test_contracts.h"

namespace soroprof {

struct ReplayLedger {
  const TestCall* call = nullptr;
  const CallCode* code = nullptr;
  const std::map<Bytes, Bytes>* build_entries = nullptr;  // The code entries of all builds, by key.
  const Settings* mainnet_settings = nullptr;
  TtlsOf ttls{};

  [[nodiscard]] Settings settings() const;
  [[nodiscard]] LedgerEntry find(const Bytes& key) const;
  // Whether `mock_auths` has left a native contract there, which gets no code.
  [[nodiscard]] bool is_mocked(const std::string& signer) const;
  // The test's footprint, with the builds' code for that of its native contracts. It is empty if it
  // may not be the one that the Wasm has.
  [[nodiscard]] std::optional<Discovery> footprint_of_test() const;

 private:
  [[nodiscard]] LedgerEntry with_our_code(LedgerEntry found) const;
};

}  // namespace soroprof
