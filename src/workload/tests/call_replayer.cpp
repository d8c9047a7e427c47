#include "workload/tests/call_replayer.h"

#include <algorithm>
#include <utility>

#include "engine/host/diagnostics.h"
#include "ledger/sandbox/footprint_proof.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/describe.h"
#include "stellar/structures.h"
#include "workload/tests/as_accounts.h"

namespace soroprof {
namespace {

// The source account that the SDK gives every Env.
constexpr const char* test_source = "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAWHF";

constexpr DiagnosticKind on_state_of_test{
    "It ran on the ledger that it had in the test. An earlier call gave another result than there, "
    "and on the ledger that the Wasm left this one {}."};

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

// It is empty for the source account's entry.
std::string signer_of(ByteView entry) { return xdr::decode<xdr::AuthEntry>(entry).signer.text(); }

// The footprint and auth that a call had in its test.
struct Seen {
  Discovery discovery;
  bool needs_proof = false;  // The Wasm may not use all of it.
  Detail detail{};
};

// `seen` is the footprint and auth that the call had in the test, if they are worth trying. If the
// Wasm leaves some of that unused, the result is empty. With `accounts`, the call is made by those
// in place of the test's users.
TestReplay attempt(const ReplayLedger& ledger, const LedgerView& view,
                   const std::optional<Seen>& seen = {}, const AsAccounts* accounts = nullptr) {
  const TestCall& call = *ledger.call;
  const auto value = [&](const Bytes& in_test) {
    return accounts != nullptr && !in_test.empty() ? accounts->value(in_test) : in_test;
  };
  LedgerInfo info = call.ledger.info;
  info.protocol = view.ledger.protocol;
  const FindEntry entries = [&](const Bytes& key) { return ledger.find(key); };
  Sandbox sandbox(info, ledger.settings(),
                  accounts != nullptr ? accounts->ledger(entries, info.network_id) : entries);
  if (accounts != nullptr) {
    for (const std::string& user : accounts->users()) sandbox.ledger().account(user);
  }
  const Bytes function =
      invoke_function(call.contract, ledger.code->function, mapped(call.arguments, value));
  PreparedCall prepared;
  std::optional<Recording> recording;
  if (seen) {
    prepared = sandbox.prepare_as_seen(function, test_source, seen->discovery);
    if (seen->needs_proof) {
      recording = run_if_all_is_needed(prepared.invocation, seen->detail);
      if (!recording) return {};
      prepared.outcome = recording->outcome;
    }
  } else if (call.auth) {
    prepared =
        sandbox.prepare_with(function, test_source, mapped(*call.auth, [&](const Bytes& entry) {
                               return GivenAuth{accounts != nullptr ? accounts->auth(entry) : entry,
                                                !ledger.is_mocked(signer_of(entry))};
                             }));
  } else {
    prepared = sandbox.prepare(function, test_source, MissingCheckAuth::stand_in);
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

bool are_as_in_test(const Writes& writes, const TestCall& call) {
  const TestLedger after = call.ledger.after_call();
  return std::ranges::all_of(writes, [&](const auto& write) {
    return is_same_value(write.second.entry, after.entry_at(write.first));
  });
}

// The test's own footprint spares two runs on the recording host. It is trusted only if the Wasm
// uses all of it, and returns and writes what the native code did.
TestReplay first_attempt(const ReplayLedger& ledger, const LedgerView& view,
                         const TestReplayOptions& options) {
  const std::optional<Discovery> seen =
      options.rediscovers ? std::nullopt : ledger.footprint_of_test();
  // The source account needs no nonce, which only the recording host knows.
  if (seen && std::ranges::count(seen->auth, test_source, signer_of) == 0) {
    // Code under `#[cfg(test)]` may use keys, or ask for auth, that the Wasm does not. If no native
    // code ran and no build is replaced, the test's host has run just what runs here.
    const bool needs_proof = !ledger.call->natives.empty() || options.has_other_source;
    TestReplay replayed = attempt(ledger, view, Seen{*seen, needs_proof, options.detail});
    if (!replayed.difference && replayed.writes && are_as_in_test(*replayed.writes, *ledger.call))
      return replayed;
  }
  return attempt(ledger, view);
}

// Replaces a replay that differs from the test, and its ledger, if on `other` it does not differ.
void try_instead(const ReplayLedger& other, const LedgerView& view, const DiagnosticKind& reason,
                 ReplayLedger& ledger, TestReplay& replayed, Diagnostics& notes) {
  TestReplay again = attempt(other, view);
  if (again.difference) return;
  notes.push_back(diagnostic(reason, replayed.difference.value().arguments.back()));
  replayed = std::move(again);
  ledger = other;
}

// The test chose its arguments from the results that it saw, such as an id that was drawn at
// random. Once the Wasm has given other results, a failure may be only because those arguments do
// not fit.
bool may_have_lost_track(const ReplayLedger& ledger, const TestReplay& replayed) {
  const TestCall& call = *ledger.call;
  return ledger.state->has_differed && !call.is_varied && call.succeeded() &&
         !replayed.outcome.succeeded() &&
         std::ranges::any_of(replayed.input.invocation.footprint, [&](const LedgerEntry& entry) {
           return ledger.state->departs_at(call.ledger, entry.key);
         });
}

// Makes the call again with an account for each mocked user. A signer that is one of the test's
// real contracts stays a contract.
TestReplay with_accounts(const ReplayLedger& ledger, const LedgerView& view, TestReplay mocked) {
  std::set<std::string> users;
  for (const Diagnostic& each : mocked.input.notes) {
    if (each.kind != &note::contract_auth_stand_in) continue;
    const std::string& signer = each.arguments.back();
    if (ledger.call->ledger.entry_at(xdr::instance_key(signer)).empty() || ledger.is_mocked(signer))
      users.insert(signer);
  }
  if (users.empty()) return mocked;
  const AsAccounts accounts(users);
  TestReplay again = attempt(ledger, view, {}, &accounts);
  if (again.difference) {
    mocked.input.notes.push_back(
        diagnostic(note::not_as_accounts, again.difference->arguments.back()));
    return mocked;
  }
  again.input.notes.push_back(diagnostic(note::as_accounts, listed(accounts.users())));
  again.writes = std::move(mocked.writes);  // The ledger keeps the test's addresses.
  return again;
}

}  // namespace

bool can_be_sent(const TestCall& call) {
  return !call.function.empty() && std::ranges::count(call.arguments, "") == 0;
}

CallReplayer::CallReplayer(const TestRun& run, TestReplayOptions options)
    : contracts_(run, options.builds), options_(std::move(options)) {
  std::set<std::uint32_t> protocols;
  const auto count = [&](const TestCall& call) {
    protocols.insert(protocol_for(call));
    ++shared_[call.fingerprint].uses_left;
  };
  for (const CapturedTest& test : run.tests) {
    for (const TestCall& call : test.calls) {
      std::ranges::for_each(call.constructors, count);
      count(call);
    }
  }
  std::erase_if(shared_, [](const auto& call) { return call.second.uses_left == 1; });
  for (const auto& [hash, code] : options_.builds) {
    renewals_.add(run.tests, hash, code);
    builds_digest_ = sha256(builds_digest_.append(hash).append(code));
  }
  if (run.ran_earlier_builds) options_.has_other_source = true;
  if (protocols.empty()) protocols.insert(options_.ledger.protocol.value_or(default_protocol));
  for (const std::uint32_t number : protocols) {
    LedgerOptions ledger = options_.ledger;
    ledger.protocol = number;
    Protocol& protocol = protocols_[number] = {snapshot_view(ledger)};
    // In a checkout this may have to be built, which only one thread should do.
    host_file(HostMode::recording, number);
    Sandbox sandbox(protocol.view);
    for (const BuiltContract& build : run.contracts) {
      const auto other = options_.builds.find(sha256(build.wasm));
      const Bytes key = xdr::code_key(sandbox.upload(
          other != options_.builds.end() ? other->second : build.wasm, build.package));
      protocol.code_entries[key] = sandbox.ledger().find(key).entry;
    }
  }
}

std::uint32_t CallReplayer::protocol_for(const TestCall& call) const {
  return options_.ledger.protocol.value_or(call.ledger.replay_protocol());
}

TestReplay CallReplayer::make(const TestCall& call, const EnvState& state) const {
  const Bytes fingerprint = sha256(call.fingerprint + state.digest() + builds_digest_ +
                                   big_endian32(call.ledger.history->first_sequence.value_or(0)));
  std::shared_ptr<SharedCall::Run> shared;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = shared_.find(call.fingerprint); found != shared_.end()) {
      auto& known = found->second.runs[fingerprint];
      if (!known) known = std::make_shared<SharedCall::Run>();
      shared = known;
      // A run holds its whole footprint, so it is kept no longer than a test may need it.
      if (--found->second.uses_left == 0) shared_.erase(found);
    }
  }
  const auto run_now = [&] {
    TestReplay made = run(call, state);
    made.fingerprint = fingerprint;
    return made;
  };
  if (!shared) return run_now();
  const std::scoped_lock lock(shared->mutex);
  if (!shared->made) shared->made = run_now();
  return *shared->made;
}

TestReplay CallReplayer::run(const TestCall& call, const EnvState& state) const {
  if (!can_be_sent(call)) throw Error("an argument is a value that no transaction can hold", "");
  const auto& [view, code_entries] = protocols_.at(protocol_for(call));
  CallCode code = contracts_.code_for(call, view.ledger.protocol);
  ReplayLedger ledger{&call, &state, &code, &code_entries, &view.settings};
  TestReplay replayed = first_attempt(ledger, view, options_);
  if (replayed.difference && call.ledger.limits.max != view.settings.max_ttl) {
    ReplayLedger other = ledger;
    other.ttls = TtlsOf::test;
    try_instead(other, view, note::test_ttl_limits, ledger, replayed, code.notes);
  }
  const EnvState state_of_test(view.settings);
  if (may_have_lost_track(ledger, replayed)) {
    ReplayLedger other = ledger;
    other.state = &state_of_test;
    try_instead(other, view, on_state_of_test, ledger, replayed, code.notes);
  }
  if (ledger.state != &state) replayed.writes.reset();
  if (options_.mocked_auth == MockedAuth::account && !replayed.difference && !call.is_constructor)
    replayed = with_accounts(ledger, view, std::move(replayed));

  CallInput& input = replayed.input;
  input.names = code.names;
  contracts_.describe_code(input);
  append(input.notes, code.notes);
  if (call.is_varied) replayed.difference.reset();
  if (replayed.difference) input.notes.push_back(*replayed.difference);
  return replayed;
}

}  // namespace soroprof
