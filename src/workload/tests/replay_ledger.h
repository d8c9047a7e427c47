// The ledger that a test's call is made again on: its Env's, with Wasm for its native contracts.
#pragma once

#include "workload/tests/env_state.h"
#include "workload/tests/test_contracts.h"

namespace soroprof {

struct ReplayLedger {
  const TestCall* call = nullptr;
  const EnvState* state = nullptr;
  const CallCode* code = nullptr;
  const CodeByKey* build_entries = nullptr;  // The code entries of all builds.
  const Settings* mainnet_settings = nullptr;
  TtlsOf ttls = TtlsOf::as_on_mainnet;

  [[nodiscard]] Settings settings() const;
  [[nodiscard]] LedgerEntry find(const Bytes& key) const;
  // Whether `mock_auths` has left a native contract there, which gets no code.
  [[nodiscard]] bool is_mocked(const std::string& signer) const;
  // The test's footprint, with the builds' code for that of its native contracts. It is empty if it
  // may not be the one that the Wasm has.
  [[nodiscard]] std::optional<Discovery> footprint_of_test() const;
  // What a run that succeeded leaves in the ledger, with nothing that stood in for the test's own.
  // It has the old value for a key that only the native code wrote, and lacks the keys of mocks.
  [[nodiscard]] Writes writes_of(const Invocation& invocation, const Outcome& outcome) const;

 private:
  [[nodiscard]] LedgerEntry on_mainnet(const Bytes& key) const;
  [[nodiscard]] Bytes without_stand_ins(const LedgerEntry& given, Bytes written) const;
  [[nodiscard]] std::optional<LedgerEntry> changed(const LedgerEntry& given,
                                                   const EntryChange& change) const;
  [[nodiscard]] std::uint32_t fresh_live_until(const Bytes& key, std::uint32_t sequence) const;
  [[nodiscard]] LedgerEntry with_our_code(LedgerEntry found) const;
};

}  // namespace soroprof
