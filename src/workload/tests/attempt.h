// One try at making a test's call again, on one ledger.
#pragma once

#include "ledger/view/ledger_view.h"
#include "workload/tests/as_accounts.h"
#include "workload/tests/replay_ledger.h"

namespace soroprof {

struct TestReplay {
  CallInput input;  // Its notes say what stood in for what, and if the result is not the test's.
  Outcome outcome;
  std::optional<Recording> recording;    // If one was made on the way.
  std::optional<Diagnostic> difference;  // From the test's result.
  Bytes fingerprint;                     // Replays that have the same one cost the same.
  // What it leaves in the ledger. Without these, it leaves what the call wrote in the test.
  std::optional<Writes> writes;
};

// The source account that the SDK gives every Env.
inline constexpr const char* test_source =
    "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAWHF";

// The footprint and auth that a call had in its test.
struct Seen {
  Discovery discovery;
  bool needs_proof = false;  // The Wasm may not use all of it.
  Detail detail{};
};

// Who makes the call, if that is not the test's own users.
struct Callers {
  const AsAccounts* accounts = nullptr;
  std::string source = test_source;  // As the test knows it.
};

// `seen` is the footprint and auth that the call had in the test, if they are worth trying. If the
// Wasm leaves some of that unused, the result is empty. With accounts, it has no `writes`.
TestReplay attempt(const ReplayLedger& ledger, const LedgerView& view,
                   const std::optional<Seen>& seen = {}, const Callers& callers = {});

// A constructor's call, as the deployment that would run it. That is at another address.
TestReplay attempt_deployment(const ReplayLedger& ledger, const LedgerView& view,
                              const AsAccounts* accounts);

bool are_as_in_test(const Writes& writes, const TestCall& call);

// It is empty for the source account's entry.
std::string signer_of(ByteView entry);

}  // namespace soroprof
