// Makes a test's call again on the enforcing host, with built Wasm in place of native contracts.
#pragma once

#include <mutex>

#include "ledger/view/ledger_view.h"
#include "workload/tests/attempt.h"
#include "workload/tests/renewal.h"
#include "workload/tests/replay_ledger.h"
#include "workload/workload.h"

namespace soroprof {

struct TestReplayOptions {
  LedgerOptions ledger;
  MockedAuth mocked_auth = MockedAuth::source;
  // Whether to find every footprint on the recording host, even where the test shows it.
  bool rediscovers = false;
  // Wasm to run in place of a build or of Wasm that the tests import, by the hash of that.
  std::map<Bytes, Bytes> builds;
  // Some of the code is not built from the source that the tests ran, so it may use fewer keys.
  bool has_other_source = false;
  // What a later look at each call will need. The run that proves a footprint then records that.
  Detail detail = Detail::costs;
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

  // A constructor is run at the test's address for its effects, and as a deployment for its cost.
  enum class Purpose : std::uint8_t { call, deployment };
  struct Protocol {
    LedgerView view;
    CodeByKey code_entries;  // Of the builds.
  };

  [[nodiscard]] std::uint32_t protocol_for(const TestCall& call) const;
  // Throws an Error that says why, if no transaction can make that call.
  [[nodiscard]] TestReplay make(const TestCall& call, const EnvState& state,
                                const AsAccounts& users, Purpose purpose) const;
  [[nodiscard]] TestReplay run(const TestCall& call, const EnvState& state,
                               const AsAccounts& users) const;
  [[nodiscard]] TestReplay deploy(const TestCall& constructor, const EnvState& state,
                                  const AsAccounts& users) const;
  [[nodiscard]] CallCode code_with(const TestCall& call, const AsAccounts& accounts,
                                   const CallCode& code) const;
  [[nodiscard]] TestReplay described(TestReplay replayed, const TestCall& call,
                                     const CallCode& code) const;

  TestContracts contracts_;
  TestReplayOptions options_;
  std::map<std::uint32_t, Protocol> protocols_;
  Renewals renewals_;
  Bytes builds_digest_;

  mutable std::mutex mutex_;
  mutable std::map<Bytes, SharedCall> shared_;  // By the call's fingerprint.
};

}  // namespace soroprof
