#include "workload/tests/call_replayer.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "engine/host/diagnostics.h"
#include "ledger/sandbox/sandbox.h"
#include "stellar/describe.h"
#include "stellar/xdr.h"
#include "workload/tests/as_accounts.h"

namespace soroprof {
namespace {

// The source account that the SDK gives every Env.
constexpr const char* test_source = "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAWHF";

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

// Empty unless the entry has an address's plain credentials.
std::string signer_of(ByteView entry) {
  constexpr std::uint32_t address_value = 18;
  if (!entry.starts_with(big_endian32(1))) return "";
  const bool is_account = entry.substr(4).starts_with(big_endian32(0));
  return xdr::address_in(
      big_endian32(address_value).append(entry.substr(4, hash_size + (is_account ? 8 : 4))));
}

// `seen` is the footprint and auth, if they need not be found. With `accounts`, the call is made by
// those in place of the test's users.
TestReplay attempt(const ReplayLedger& ledger, const LedgerView& view,
                   const std::optional<Discovery>& seen = {},
                   const AsAccounts* accounts = nullptr) {
  const TestCall& call = *ledger.call;
  const auto translated = [&](const char* type, const Bytes& value) {
    return accounts != nullptr && !value.empty() ? accounts->translated(type, value) : value;
  };
  LedgerInfo info = call.ledger.info;
  info.protocol = view.ledger.protocol;
  const FindEntry entries = [&](const Bytes& key) { return ledger.find(key); };
  Sandbox sandbox(info, ledger.settings(),
                  accounts != nullptr ? accounts->translated(entries, info.network_id) : entries);
  if (accounts != nullptr) {
    for (const std::string& user : accounts->users()) sandbox.ledger().account(user);
  }
  const Bytes function = translated(
      "HostFunction", invoke_function(call.contract, ledger.code->function, call.arguments));
  PreparedCall prepared;
  if (seen) {
    prepared = sandbox.prepare_as_seen(function, test_source, *seen);
  } else if (call.auth) {
    prepared =
        sandbox.prepare_with(function, test_source, mapped(*call.auth, [&](const Bytes& entry) {
                               return GivenAuth{translated("SorobanAuthorizationEntry", entry),
                                                !ledger.is_mocked(signer_of(entry))};
                             }));
  } else {
    prepared = sandbox.prepare(function, test_source, MissingCheckAuth::stand_in);
  }
  TestReplay replayed{.outcome = run_on_host(prepared.invocation),
                      .has_mocked_auth = !prepared.notes.empty()};
  replayed.difference = difference_from(translated("ScVal", call.result), replayed.outcome);
  replayed.input = input_in(view, "", std::move(prepared.invocation));
  append(replayed.input.notes, prepared.notes);
  return replayed;
}

// The test's own footprint spares two runs on the recording host.
TestReplay first_attempt(const ReplayLedger& ledger, const LedgerView& view, bool rediscovers) {
  const std::optional<Discovery> seen = rediscovers ? std::nullopt : ledger.footprint_of_test();
  // The source account needs no nonce, which only the recording host knows.
  if (seen && std::ranges::count(seen->auth, test_source, signer_of) == 0) {
    TestReplay replayed = attempt(ledger, view, seen);
    if (!replayed.difference) return replayed;
  }
  return attempt(ledger, view);
}

// A mocked address that is a contract of the test's stays one.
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
  return again;
}

// A test that imports a build has it in its ledger, and may have stored its hash anywhere.
void replace_imported(Invocation& call, const Bytes& old_hash, const Bytes& wasm) {
  const Bytes new_hash = sha256(wasm);
  const auto code = std::ranges::find(call.footprint, xdr::code_key(old_hash), &LedgerEntry::key);
  if (new_hash == old_hash || code == call.footprint.end() || !code->exists()) return;
  code->entry = make_code_entry(call.ledger.protocol, wasm);
  if (call.find(xdr::code_key(new_hash)) != nullptr) call.footprint.erase(code);
  const auto rename = [&](Bytes& bytes) { bytes = replaced(bytes, old_hash, new_hash); };
  rename(call.function);
  std::ranges::for_each(call.auth, rename);
  for (LedgerEntry& entry : call.footprint) {
    rename(entry.key);
    if (!xdr::is_code(entry.key)) rename(entry.entry.edit());
  }
}

}  // namespace

bool can_be_sent(const TestCall& call) {
  return !call.function.empty() && std::ranges::count(call.arguments, "") == 0;
}

CallReplayer::CallReplayer(const TestRun& run, TestReplayOptions options)
    : contracts_(run, options.builds), options_(std::move(options)) {
  std::set<std::uint32_t> protocols;
  for (const CapturedTest& test : run.tests) {
    for (const TestCall& call : test.calls) protocols.insert(protocol_for(call));
  }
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

// Code from a newer SDK than mainnet's protocol runs only on its own.
std::uint32_t CallReplayer::protocol_for(const TestCall& call) const {
  const std::uint32_t own = call.ledger.info.protocol;
  return options_.ledger.protocol.value_or(
      own > default_protocol && has_host(own) ? own : default_protocol);
}

TestReplay CallReplayer::replay(const TestCall& call, const std::string& name) const {
  if (!can_be_sent(call)) throw Error("an argument is a value that no transaction can hold", "");
  const auto& [view, code_entries] = protocols_.at(protocol_for(call));
  const CallCode code = contracts_.code_for(call, view.ledger.protocol);
  ReplayLedger ledger{&call, &code, &code_entries, &view.settings, options_.ttls};
  TestReplay replayed = first_attempt(ledger, view, options_.rediscovers);
  std::optional<Diagnostic> on_mainnet;
  if (replayed.difference && call.ledger.limits.max != view.settings.max_ttl) {
    ledger.ttls = TtlsOf::test;
    if (TestReplay again = attempt(ledger, view); !again.difference)
      on_mainnet = std::exchange(replayed, std::move(again)).difference;
  }
  if (options_.mocked_auth == MockedAuth::account && !replayed.difference)
    replayed = with_accounts(ledger, view, std::move(replayed));

  CallInput& input = replayed.input;
  input.name = printable(name);
  input.names = code.names;
  replayed.fingerprint = call.fingerprint;
  for (const auto& [hash, wasm] : options_.builds) {
    replace_imported(input.invocation, hash, wasm);
    replayed.fingerprint = sha256(replayed.fingerprint + hash + wasm);
  }
  if (!options_.builds.empty()) replayed.outcome = run_on_host(input.invocation);
  for (const LedgerEntry& entry : input.invocation.footprint) {
    const auto known =
        contracts_.names().find(xdr::is_code(entry.key) ? to_hex(xdr::hash_in(entry.key)) : "");
    if (known != contracts_.names().end()) input.names.insert(*known);
  }
  append(input.notes, code.notes);
  if (on_mainnet)
    input.notes.push_back(diagnostic(note::test_ttl_limits, on_mainnet->arguments.back()));
  if (replayed.difference) input.notes.push_back(*replayed.difference);
  replayed.has_mocks = std::ranges::count(code.notes, &note::native_mock, &Diagnostic::kind) > 0;
  replayed.needs_test_ttls = on_mainnet.has_value();
  return replayed;
}

}  // namespace soroprof
