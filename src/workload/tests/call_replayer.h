// Makes a test's call again on the enforcing host, with built Wasm in place of native contracts.
#pragma once

#include "ledger/view/ledger_view.h"
#include "workload/tests/replay_ledger.h"

namespace soroprof {

// What checks the auth that a test mocks.
enum class MockedAuth : std::uint8_t {
  stand_in,  // A __check_auth that accepts everything.
  account,   // The signature of an ordinary account.
};

struct TestReplayOptions {
  LedgerOptions ledger;
  MockedAuth mocked_auth = MockedAuth::stand_in;
  TtlsOf ttls = TtlsOf::as_on_mainnet;
  // Whether to find every footprint on the recording host, even where the test shows it.
  bool rediscovers = false;
  // Wasm to run in place of a build or of Wasm that the tests import, by the hash of that.
  std::map<Bytes, Bytes> builds;
};

struct TestReplay {
  CallInput input;  // Its notes say what stood in for what, and if the result is not the test's.
  Outcome outcome;
  std::optional<Diagnostic> difference;  // From the test's result.
  bool has_mocks = false;
  bool has_mocked_auth = false;
  bool needs_test_ttls = false;  // It gives the test's result only with the test's limits on TTLs.
  Bytes fingerprint;             // Replays that have the same one cost the same.
};

// False if it has an argument that no transaction can hold.
bool can_be_sent(const TestCall& call);

// It may be used on several threads at once. The run must outlive it.
class CallReplayer {
 public:
  CallReplayer(const TestRun& run, TestReplayOptions options);

  [[nodiscard]] const TestContracts& contracts() const { return contracts_; }
  // Throws an Error that says why, if no transaction can make that call.
  [[nodiscard]] TestReplay replay(const TestCall& call, const std::string& name) const;

  // An empty ledger, with the settings and the newest protocol that the calls run with.
  [[nodiscard]] const LedgerView& view() const { return protocols_.rbegin()->second.view; }

 private:
  struct Protocol {
    LedgerView view;
    std::map<Bytes, Bytes> code_entries;  // Of the builds, by key.
  };

  [[nodiscard]] std::uint32_t protocol_for(const TestCall& call) const;
  TestContracts contracts_;
  TestReplayOptions options_;
  std::map<std::uint32_t, Protocol> protocols_;
};

}  // namespace soroprof
