// Makes a test's call again on the enforcing host, with built Wasm in place of native contracts.
#pragma once

#include <mutex>

#include "ledger/view/ledger_view.h"
#include "workload/tests/renewal.h"
#include "workload/tests/replay_ledger.h"

namespace soroprof {

// What checks the auth that a test mocks.
enum class MockedAuth : std::uint8_t {
  stand_in,  // A __check_auth that accepts everything.
  account,   // The signature of an ordinary account.
};
inline constexpr std::array mocked_auth_names = {"stand-in", "account"};

struct TestReplayOptions {
  LedgerOptions ledger;
  MockedAuth mocked_auth = MockedAuth::stand_in;
  // Whether to find every footprint on the recording host, even where the test shows it.
  bool rediscovers = false;
  // Wasm to run in place of a build or of Wasm that the tests import, by the hash of that.
  std::map<Bytes, Bytes> builds;
  // Some of the code is not built from the source that the tests ran, so it may use fewer keys.
  bool has_other_source = false;
  // What a later look at each call will need. The run that proves a footprint then records that.
  Detail detail = Detail::costs;
};

struct TestReplay {
  CallInput input;  // Its notes say what stood in for what, and if the result is not the test's.
  Outcome outcome;
  std::optional<Recording> recording;    // If one was made on the way.
  std::optional<Diagnostic> difference;  // From the test's result.
  Bytes fingerprint;                     // Replays that have the same one cost the same.
  // What it leaves in the ledger. Without these, it leaves what the call wrote in the test.
  std::optional<Writes> writes;
};

// False if it has an argument that no transaction can hold.
bool can_be_sent(const TestCall& call);

// What all TestSandboxes of a run share. They may use it on several threads at once. The run must
// outlive it.
class CallReplayer {
 public:
  CallReplayer(const TestRun& run, TestReplayOptions options);

  [[nodiscard]] const TestContracts& contracts() const { return contracts_; }
  // An empty ledger, with the settings and the newest protocol that the calls run with.
  [[nodiscard]] const LedgerView& view() const { return protocols_.rbegin()->second.view; }

 private:
  friend class TestSandbox;

  // A call that the tests make more than once. It is run once on each state that it is made on.
  struct SharedCall {
    struct Run {
      std::mutex mutex;
      std::optional<TestReplay> made;
    };
    std::size_t uses_left = 0;
    std::map<Bytes, std::shared_ptr<Run>> runs;
  };

  struct Protocol {
    LedgerView view;
    CodeByKey code_entries;  // Of the builds.
  };

  [[nodiscard]] std::uint32_t protocol_for(const TestCall& call) const;
  // Throws an Error that says why, if no transaction can make that call.
  [[nodiscard]] TestReplay make(const TestCall& call, const EnvState& state) const;
  [[nodiscard]] TestReplay run(const TestCall& call, const EnvState& state) const;

  TestContracts contracts_;
  TestReplayOptions options_;
  std::map<std::uint32_t, Protocol> protocols_;
  Renewals renewals_;
  Bytes builds_digest_;

  mutable std::mutex mutex_;
  mutable std::map<Bytes, SharedCall> shared_;  // By the call's fingerprint.
};

}  // namespace soroprof
