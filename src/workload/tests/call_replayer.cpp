#include "workload/tests/call_replayer.h"

#include <algorithm>
#include <utility>

#include "engine/host/call_summary.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/structures.h"
#include "workload/tests/account_attempts.h"

namespace soroprof {
namespace {

constexpr DiagnosticKind on_state_of_test{
    "It ran on the ledger that it had in the test. An earlier call gave another result than there, "
    "and on the ledger that the Wasm left this one {}."};

// The test's own footprint spares two runs on the recording host. It is trusted only if the Wasm
// uses all of it, and returns and writes what the native code did.
std::optional<Seen> seen_in_test(const ReplayLedger& ledger, const TestReplayOptions& options) {
  std::optional<Discovery> seen = options.rediscovers ? std::nullopt : ledger.footprint_of_test();
  // The source account needs no nonce, which only the recording host knows.
  if (!seen || std::ranges::count(seen->auth, test_source, signer_of) > 0) return std::nullopt;
  // Code under `#[cfg(test)]` may use keys, or ask for auth, that the Wasm does not. If no native
  // code ran and no build is replaced, the test's host has run just what runs here.
  return Seen{std::move(*seen), !ledger.call->natives.empty() || options.has_other_source,
              options.detail};
}

TestReplay first_attempt(const ReplayLedger& ledger, const LedgerView& view,
                         const std::optional<Seen>& seen) {
  if (seen) {
    TestReplay replayed = attempt(ledger, view, seen);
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

// With the test's own addresses. It leaves in `ledger` the one that the call ran on.
TestReplay with_stand_ins(ReplayLedger& ledger, const LedgerView& view,
                          const std::optional<Seen>& seen, const EnvState& state_of_test,
                          Diagnostics& notes) {
  TestReplay replayed = first_attempt(ledger, view, seen);
  if (replayed.difference && ledger.call->ledger.limits.max != view.settings.max_ttl) {
    ReplayLedger other = ledger;
    other.ttls = TtlsOf::test;
    try_instead(other, view, note::test_ttl_limits, ledger, replayed, notes);
  }
  if (may_have_lost_track(ledger, replayed)) {
    ReplayLedger other = ledger;
    other.state = &state_of_test;
    try_instead(other, view, on_state_of_test, ledger, replayed, notes);
  }
  if (ledger.state == &state_of_test) replayed.writes.reset();
  return replayed;
}

// Those of `users` whose auth a stand-in has passed in that replay.
std::set<std::string> mocked_signers(const TestReplay& replayed, const AsAccounts& users) {
  std::set<std::string> signers;
  for (const Diagnostic& each : replayed.input.notes) {
    if (each.kind == &note::contract_auth_stand_in && users.users().contains(each.arguments.back()))
      signers.insert(each.arguments.back());
  }
  return signers;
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

TestReplay CallReplayer::make(const TestCall& call, const EnvState& state, const AsAccounts& users,
                              Purpose purpose) const {
  const bool deploys = purpose == Purpose::deployment;
  const Bytes fingerprint = sha256(call.fingerprint + state.digest() + builds_digest_ +
                                   users.digest() + (deploys ? "deployed" : "") +
                                   big_endian32(call.ledger.history->first_sequence.value_or(0)));
  std::shared_ptr<SharedCall::Run> shared;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = shared_.find(call.fingerprint); found != shared_.end()) {
      auto& known = found->second.runs[fingerprint];
      if (!known) known = std::make_shared<SharedCall::Run>();
      shared = known;
      // A run holds its whole footprint, so it is kept no longer than a test may need it.
      if (!deploys && --found->second.uses_left == 0) shared_.erase(found);
    }
  }
  const auto run_now = [&] {
    TestReplay made = deploys ? deploy(call, state, users) : run(call, state, users);
    made.fingerprint = fingerprint;
    return made;
  };
  if (!shared) return run_now();
  const std::scoped_lock lock(shared->mutex);
  if (!shared->made) shared->made = run_now();
  return *shared->made;
}

// A mock answers only the arguments that it was given in the test, so it must know the accounts.
CallCode CallReplayer::code_with(const TestCall& call, const AsAccounts& accounts,
                                 const CallCode& code) const {
  if (code.keys_of_mocks.empty()) return code;
  TestCall renamed = call;
  const auto rename = [&](Bytes& value) {
    if (!value.empty()) value = accounts.to_accounts().value(value);
  };
  for (NativeCall& native : renamed.natives) {
    rename(native.result);
    std::ranges::for_each(native.arguments, rename);
  }
  return contracts_.code_for(renamed, protocol_for(call));
}

TestReplay CallReplayer::run(const TestCall& call, const EnvState& state,
                             const AsAccounts& users) const {
  if (!can_be_sent(call)) throw Error("an argument is a value that no transaction can hold", "");
  const auto& [view, code_entries] = protocols_.at(protocol_for(call));
  CallCode code = contracts_.code_for(call, view.ledger.protocol);
  ReplayLedger ledger{&call, &state, &code, &code_entries, &view.settings};
  const std::optional<Seen> seen = seen_in_test(ledger, options_);

  const Callers callers = callers_of(call, users);
  const bool is_sent_by_user = options_.mocked_auth == MockedAuth::source && !call.is_constructor &&
                               (!users.users().empty() || callers.source != test_source);
  const CallCode renamed_code = is_sent_by_user ? code_with(call, users, code) : CallCode();
  const auto with_renamed_code = [&](ReplayLedger other) {
    other.code = &renamed_code;
    return other;
  };
  if (is_sent_by_user && !call.is_varied) {
    if (auto sent = as_in_test_with_accounts(with_renamed_code(ledger), view, seen, callers))
      return described(std::move(*sent), call, code);
  }
  const EnvState state_of_test(view.settings);
  TestReplay replayed = with_stand_ins(ledger, view, seen, state_of_test, code.notes);
  if (is_sent_by_user) {
    replayed = with_accounts(with_renamed_code(ledger), view, std::move(replayed), callers);
  } else if (options_.mocked_auth == MockedAuth::account && !call.is_constructor) {
    const AsAccounts signers(mocked_signers(replayed, users));
    if (!signers.users().empty() && !replayed.difference)
      replayed = with_accounts(ledger, view, std::move(replayed), {&signers});
  }
  return described(std::move(replayed), call, code);
}

TestReplay CallReplayer::deploy(const TestCall& constructor, const EnvState& state,
                                const AsAccounts& users) const {
  if (!can_be_sent(constructor))
    throw Error("an argument is a value that no transaction can hold", "");
  const auto& [view, code_entries] = protocols_.at(protocol_for(constructor));
  CallCode code = contracts_.code_for(constructor, view.ledger.protocol);
  const ReplayLedger ledger{&constructor, &state, &code, &code_entries, &view.settings};
  const bool has_accounts = options_.mocked_auth == MockedAuth::source && !users.users().empty();
  TestReplay replayed = attempt_deployment(ledger, view, has_accounts ? &users : nullptr);
  if (replayed.difference && has_accounts) replayed = attempt_deployment(ledger, view, nullptr);
  if (replayed.difference && !constructor.is_varied && !replayed.outcome.over_budget()) {
    TestReplay in_place = run(constructor, state, users);
    if (!in_place.difference) {
      in_place.input.notes.push_back(
          diagnostic(note::not_as_deployment, replayed.difference->arguments.back()));
      return in_place;
    }
  }
  code.names[created_address(replayed.input.invocation)] = contracts_.callee_of(constructor).name;
  return described(std::move(replayed), constructor, code);
}

TestReplay CallReplayer::described(TestReplay replayed, const TestCall& call,
                                   const CallCode& code) const {
  CallInput& input = replayed.input;
  input.names = code.names;
  contracts_.describe_code(input);
  append(input.notes, code.notes);
  if (call.is_varied) replayed.difference.reset();
  if (replayed.difference) input.notes.push_back(*replayed.difference);
  return replayed;
}

}  // namespace soroprof
