#include "workload/tests/attempt.h"

#include <algorithm>

#include "base/lists.h"
#include "engine/host/diagnostics.h"
#include "ledger/sandbox/footprint_proof.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

bool is_same_failure(const std::optional<HostError>& in_test, const HostError& here) {
  if (!in_test) return here.type != ErrorType::contract;
  // A `try_` call turns all but a contract's own errors into one, and a native panic is no trap.
  if (in_test->type == ErrorType::context || in_test->type == ErrorType::wasm_vm)
    return here.type != ErrorType::contract && here != budget_exceeded;
  return in_test == here;
}

std::optional<Diagnostic> difference_from(const Bytes& result, const Outcome& outcome) {
  const std::optional<HostError> error = xdr::error_in(result);
  const bool failed = result.empty() || error;
  if (outcome.error ? failed && is_same_failure(error, *outcome.error) : result == outcome.value)
    return std::nullopt;
  std::string in_test = error ? "failed with " + error->text() : "panicked";
  if (!failed) in_test = "returned " + describe_value(result);
  return diagnostic(note::result_differs_from_test, in_test,
                    outcome.succeeded() ? "returns " + describe_value(outcome.value)
                                        : "fails with " + explain_failure(outcome));
}

Bytes renamed_value(const AsAccounts* accounts, const Bytes& in_test) {
  return accounts != nullptr && !in_test.empty() ? accounts->to_accounts().value(in_test) : in_test;
}

Sandbox sandbox_on(const ReplayLedger& ledger, const LedgerView& view, const AsAccounts* accounts) {
  LedgerInfo info = ledger.call->ledger.info;
  info.protocol = view.ledger.protocol;
  const FindEntry entries = [&](const Bytes& key) { return ledger.find(key); };
  return {info, ledger.settings(),
          accounts != nullptr ? accounts->ledger(entries, info.network_id) : entries};
}

// Deriving a key takes as long as a small call, so only those that may have to sign get theirs.
void give_keys(Sandbox& sandbox, const TestCall& call, const Callers& callers) {
  const bool knows_signers = call.succeeded() && !call.is_varied && !call.is_constructor;
  const std::vector<std::string> signers = mapped(call.seen.auth, signer_of);
  for (const std::string& user : callers.accounts->users()) {
    if (user != callers.source && (!knows_signers || std::ranges::count(signers, user) > 0))
      sandbox.ledger().account(user);
  }
}

Bytes with_source_credentials(const Bytes& entry, const std::string& source) {
  const auto auth = xdr::decode<xdr::AuthEntry>(entry);
  return auth.signer.text() == source ? xdr::encode(xdr::AuthEntry{.root = auth.root}) : entry;
}

}  // namespace

std::string signer_of(ByteView entry) { return xdr::decode<xdr::AuthEntry>(entry).signer.text(); }

TestReplay attempt(const ReplayLedger& ledger, const LedgerView& view,
                   const std::optional<Seen>& seen, const Callers& callers) {
  const TestCall& call = *ledger.call;
  const AsAccounts* accounts = callers.accounts;
  const auto value = [&](const Bytes& in_test) { return renamed_value(accounts, in_test); };
  Sandbox sandbox = sandbox_on(ledger, view, accounts);
  std::string source = callers.source;
  if (accounts != nullptr) {
    give_keys(sandbox, call, callers);
    source = accounts->to_accounts().address(Address::of(source)).text();
  }
  const auto as_sent = [&](const Bytes& entry) {
    return callers.source == test_source ? entry : with_source_credentials(entry, source);
  };
  const Bytes function =
      invoke_function(call.contract, ledger.code->function, mapped(call.arguments, value));
  PreparedCall prepared;
  std::optional<Recording> recording;
  if (seen) {
    Discovery found = seen->discovery;
    found.auth = mapped(found.auth, as_sent);
    prepared = sandbox.prepare_as_seen(function, source, std::move(found));
    if (seen->needs_proof) {
      recording = run_if_all_is_needed(prepared.invocation, seen->detail);
      if (!recording) return {};
      prepared.outcome = recording->outcome;
    }
  } else if (call.auth) {
    const auto given = [&](const Bytes& entry) {
      return GivenAuth{accounts != nullptr ? as_sent(accounts->to_accounts().auth(entry)) : entry,
                       !ledger.is_mocked(signer_of(entry))};
    };
    prepared = sandbox.prepare_with(function, source, mapped(*call.auth, given));
  } else {
    prepared = sandbox.prepare(function, source, MissingCheckAuth::stand_in);
  }
  TestReplay replayed{.outcome = prepared.run(), .recording = std::move(recording)};
  if (!call.is_varied || !replayed.outcome.succeeded())
    replayed.difference = difference_from(value(call.result), replayed.outcome);
  if (replayed.outcome.succeeded() && accounts == nullptr)
    replayed.writes = ledger.writes_of(prepared.invocation, replayed.outcome);
  replayed.input = input_in(view, "", std::move(prepared.invocation));
  append(replayed.input.notes, prepared.notes);
  return replayed;
}

TestReplay attempt_deployment(const ReplayLedger& ledger, const LedgerView& view,
                              const AsAccounts* accounts) {
  const TestCall& call = *ledger.call;
  Sandbox sandbox = sandbox_on(ledger, view, accounts);
  if (accounts != nullptr) give_keys(sandbox, call, {accounts});
  PreparedCall prepared = sandbox.prepare_deployment(
      call.contract, ledger.code->callee_hash,
      mapped(call.arguments, [&](const Bytes& it) { return renamed_value(accounts, it); }),
      MissingCheckAuth::stand_in);
  TestReplay replayed{.outcome = prepared.run()};
  if (!replayed.outcome.succeeded())
    replayed.difference = difference_from(call.result, replayed.outcome);
  replayed.input = input_in(view, "", std::move(prepared.invocation));
  append(replayed.input.notes, prepared.notes);
  return replayed;
}

bool are_as_in_test(const Writes& writes, const TestCall& call) {
  const TestLedger after = call.ledger.after_call();
  return std::ranges::all_of(writes, [&](const auto& write) {
    return is_same_value(write.second.entry, after.entry_at(write.first));
  });
}

}  // namespace soroprof
