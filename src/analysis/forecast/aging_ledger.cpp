#include "analysis/forecast/aging_ledger.h"

#include <fmt/format.h>

#include "analysis/forecast/funds.h"
#include "engine/billing/billing.h"

namespace soroprof {

AgingLedger::AgingLedger(const Deployment& deployment, bool has_upkeep)
    : calls_(deployment.calls->fork()),
      start_(sandbox().ledger().info),
      upkeep_(has_upkeep ? Upkeep(deployment.keys, sandbox().ledger()) : Upkeep()) {}

AgingLedger::AgingLedger(const AgingLedger& other)
    : calls_(other.calls_->fork()),
      start_(other.start_),
      upkeep_(other.upkeep_),
      skipped_(other.skipped_),
      spending_(other.spending_) {}

LedgerInfo AgingLedger::header_at(std::uint64_t time) const {
  LedgerInfo header = start_;
  header.sequence = sequence_at(time);
  header.close_time += time * seconds_per_ledger;
  return header;
}

MadeCall AgingLedger::make(const Stream& stream, std::uint64_t number, std::uint64_t round,
                           const MadeCall* like) {
  if (like != nullptr) {
    for (const LedgerEntry& entry : like->invocation.footprint)
      upkeep_.keep_alive(sandbox(), entry.key, sandbox().ledger().info.sequence);
  }
  CallRequest request = calls_->request(stream.call, round);
  if (stream.has_new_users) request = by_new_user(std::move(request), stream.call, number);
  MadeCall made = send(request);
  made.number = number;
  if (made.passes()) calls_->note_result(stream.call, made.outcome.value);
  return made;
}

// Only the footprint shows which entries must be put right, and each of those may lead to others.
MadeCall AgingLedger::send(const CallRequest& request) {
  LocalLedger& ledger = sandbox().ledger();
  PreparedCall prepared;
  for (bool has_changed = true; has_changed;) {
    prepared = sandbox().prepare(request.function, request.source, request.missing_check_auth);
    has_changed = false;
    for (const LedgerEntry& entry : prepared.invocation.footprint) {
      if (entry.exists() ? upkeep_.keep_alive(sandbox(), entry.key, ledger.info.sequence)
                         : skipped_.bring_back(entry.key, ledger))
        has_changed = true;
    }
  }
  MadeCall made{
      .payer = request.source_name, .outcome = prepared.run(), .notes = std::move(prepared.notes)};
  made.invocation = std::move(prepared.invocation);
  made.refusal = check_local_call(made.invocation, made.outcome);
  if (!made.passes()) return made;
  for (const LedgerEntry& entry : made.invocation.footprint) {
    if (entry.restored) made.restored[entry.key] = ledger.find(entry.key).live_until;
  }
  ledger.commit(made.outcome);
  made.refilled = refill(ledger, made);
  return made;
}

CallRequest AgingLedger::by_new_user(CallRequest request, std::size_t call, std::uint64_t number) {
  LocalLedger& ledger = sandbox().ledger();
  const Address user = user_of(ledger, request);
  if (spending_[call].user != user)
    spending_[call] = {user, AgingLedger(*this).send(request).refilled};
  const std::string name = fmt::format("new user {} of call {}", number, call);
  Renaming renaming;
  renaming.add(user, user.kind == AddressKind::account
                         ? Address::of(ledger.account(name))
                         : Address{AddressKind::contract, sha256(name)});
  copy_funds(ledger, spending_[call].balances, renaming);
  request.function = renaming.function(request.function);
  if (request.source == user.text()) request.source_name = "a new user";
  request.source = renaming.address(Address::of(request.source)).text();
  return request;
}

}  // namespace soroprof
