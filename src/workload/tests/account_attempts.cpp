#include "workload/tests/account_attempts.h"

#include <algorithm>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {
namespace {

// Whether the entries that `outcome` wrote, of those that `is_checked`, hold what `after` would.
bool leaves(const Outcome& outcome, const FindEntry& after, const auto& is_checked) {
  return std::ranges::all_of(outcome.changes, [&](const EntryChange& change) {
    return !change.writable || xdr::is_nonce(change.key) || !is_checked(change.key) ||
           is_same_value(change.entry, after(change.key).entry);
  });
}

// What the replay wrote, in the test's addresses. It lacks the users' balances of assets, so that
// the test's own are laid on top.
Writes writes_in_test(const ReplayLedger& ledger, const TestReplay& replayed,
                      const AsAccounts& accounts) {
  const Renaming& back = accounts.to_test();
  Invocation invocation;
  Outcome outcome;
  for (const EntryChange& change : replayed.outcome.changes) {
    const LedgerEntry* given = replayed.input.invocation.find(change.key);
    const bool is_untouched = !change.writable && change.new_live_until == change.old_live_until;
    if (given == nullptr || is_untouched || xdr::is_nonce(change.key) ||
        accounts.is_classic_key_of_user(change.key))
      continue;
    EntryChange& renamed = outcome.changes.emplace_back(change);
    renamed.key = back.key(change.key);
    if (!change.entry.empty()) renamed.entry = back.entry(change.entry);
    LedgerEntry& before = invocation.footprint.emplace_back(*given);
    before.key = renamed.key;
    if (given->exists() && change.writable) before.entry = back.entry(given->entry);
  }
  Writes writes = ledger.writes_of(invocation, outcome);
  std::erase_if(writes, [&](const auto& write) {
    return !accounts.classic_key(write.first, [&](const Bytes& key) { return ledger.find(key); })
                .empty();
  });
  return writes;
}

void note_accounts(TestReplay& replayed, const Callers& callers) {
  const Renaming& back = callers.accounts->to_test();
  std::vector<std::string> signers;
  bool has_source = false;
  for (const Bytes& entry : replayed.input.invocation.auth) {
    const Address signer = xdr::decode<xdr::AuthEntry>(entry).signer;
    has_source = has_source || signer.empty();
    if (back.renames(signer)) add_once(signers, back.address(signer).text());
  }
  if (has_source && callers.source != test_source)
    replayed.input.notes.push_back(diagnostic(note::as_source, callers.source));
  if (!signers.empty())
    replayed.input.notes.push_back(diagnostic(note::as_accounts, listed(signers)));
}

// Empty if it does the same.
std::string difference_between(const ReplayLedger& ledger, const TestReplay& mocked,
                               const TestReplay& again, const AsAccounts& accounts) {
  const Outcome& outcome = again.outcome;
  const bool ends_alike =
      outcome.error == mocked.outcome.error &&
      (outcome.error || outcome.value == accounts.to_accounts().value(mocked.outcome.value));
  if (!ends_alike)
    return again.difference ? again.difference->arguments.back() : "returns something else";
  const FindEntry after = [&](const Bytes& key) {
    const auto change = std::ranges::find(mocked.outcome.changes, key, &EntryChange::key);
    return change != mocked.outcome.changes.end() && change->writable
               ? LedgerEntry::at_rest(key, change->entry)
               : ledger.find(key);
  };
  const auto is_checked = [&](const Bytes& key) {
    return xdr::has_ttl(key) ? !ledger.code->keys_of_mocks.contains(key)
                             : accounts.is_classic_key_of_user(key);
  };
  return leaves(outcome, accounts.ledger(after, ledger.call->ledger.info.network_id), is_checked)
             ? ""
             : "stores something else";
}

}  // namespace

Callers callers_of(const TestCall& call, const AsAccounts& accounts) {
  std::vector<std::string> signers = mapped(call.auth ? *call.auth : call.seen.auth, signer_of);
  // A call that fails forgets its auth, and its signer is nearly always among its arguments.
  if (!call.auth && !call.succeeded()) {
    for (const Bytes& argument : call.arguments) {
      const auto value = xdr::decode<Value>(argument);
      if (value.is(ValueKind::address)) signers.push_back(value.address().text());
    }
  }
  const auto source = std::ranges::find_if(signers, [&](const std::string& signer) {
    return accounts.users().contains(signer) || (!call.auth && is_account_address(signer));
  });
  // An entry that the test's own source account gives must stay that account's.
  const bool has_source = std::ranges::count(signers, "") > 0;
  return {&accounts, source != signers.end() && !has_source ? *source : test_source};
}

std::optional<TestReplay> as_in_test_with_accounts(const ReplayLedger& ledger,
                                                   const LedgerView& view, std::optional<Seen> seen,
                                                   const Callers& callers) {
  const TestCall& call = *ledger.call;
  const AsAccounts& accounts = *callers.accounts;
  const auto is_classic = [&](const Bytes& key) { return accounts.is_classic_key_of_user(key); };
  const TestLedger after = call.ledger.after_call();
  const FindEntry after_in_test = accounts.ledger(
      [&](const Bytes& key) { return LedgerEntry::at_rest(key, after.stored(key).entry); },
      call.ledger.info.network_id);
  const auto accepted = [&](TestReplay replayed) -> std::optional<TestReplay> {
    if (replayed.difference || replayed.input.invocation.function.empty()) return std::nullopt;
    if (replayed.outcome.succeeded()) {
      replayed.writes = writes_in_test(ledger, replayed, accounts);
      if (!are_as_in_test(*replayed.writes, call) ||
          !leaves(replayed.outcome, after_in_test, is_classic))
        return std::nullopt;
    }
    note_accounts(replayed, callers);
    return replayed;
  };
  if (seen) {
    seen->discovery =
        accounts.footprint(seen->discovery, [&](const Bytes& key) { return ledger.find(key); });
    seen->needs_proof = seen->needs_proof ||
                        std::ranges::any_of(seen->discovery.read_only, is_classic) ||
                        std::ranges::any_of(seen->discovery.read_write, is_classic);
    if (auto replayed = accepted(attempt(ledger, view, seen, callers))) return replayed;
  }
  return accepted(attempt(ledger, view, {}, callers));
}

TestReplay with_accounts(const ReplayLedger& ledger, const LedgerView& view, TestReplay mocked,
                         const Callers& callers) {
  TestReplay again = attempt(ledger, view, {}, callers);
  const std::string difference = difference_between(ledger, mocked, again, *callers.accounts);
  if (!difference.empty()) {
    mocked.input.notes.push_back(diagnostic(note::not_as_accounts, difference));
    return mocked;
  }
  note_accounts(again, callers);
  again.difference = std::move(mocked.difference);
  again.writes = std::move(mocked.writes);
  return again;
}

}  // namespace soroprof
