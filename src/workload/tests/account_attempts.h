// Tries at making a test's call with ordinary accounts in the place of its mocked users.
//
// The ledger that later calls see is always the one that the test's own addresses would leave. So a
// call that does something else with accounts can keep the stand-in, and no other call is harmed.
#pragma once

#include "workload/tests/attempt.h"

namespace soroprof {

// The call's first mocked signer is its source account.
Callers callers_of(const TestCall& call, const AsAccounts& accounts);

// Empty unless the call returns and writes just what it did in the test. It then needs no run with
// the test's own addresses. `seen` is in those.
std::optional<TestReplay> as_in_test_with_accounts(const ReplayLedger& ledger,
                                                   const LedgerView& view, std::optional<Seen> seen,
                                                   const Callers& callers);

// The call with accounts, if it does what `mocked` did. Otherwise `mocked`, with a note.
TestReplay with_accounts(const ReplayLedger& ledger, const LedgerView& view, TestReplay mocked,
                         const Callers& callers);

}  // namespace soroprof
