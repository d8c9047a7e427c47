#include "ledger/simulation/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/lists.h"
#include "base/text.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/host/shortage.h"
#include "engine/host/ttl_operation.h"
#include "ledger/sandbox/sandbox.h"
#include "ledger/simulation/before_call.h"
#include "ledger/simulation/envelope_checks.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// As stellar-core loads it: a temporary entry that has expired is gone, and an archived one comes
// back if the transaction pays for that.
void admit(LedgerEntry& entry, const Invocation& invocation, bool restores) {
  if (!entry.has_expired(invocation.ledger.sequence)) return;
  if (xdr::is_temporary(entry.key)) {
    entry.expire();
  } else if (restores) {
    entry = {entry.key, true, entry.entry, invocation.fresh_live_until(), true};
  }
}

std::string host_failure(const Invocation& invocation, const Outcome& outcome, bool is_declared) {
  const std::optional<CauseKind> shortage =
      outcome.over_budget()
          ? shortage_of(invocation, {outcome.cpu, outcome.memory}, outcome.diagnostics)
          : std::nullopt;
  if (shortage == CauseKind::out_of_cpu) {
    return fmt::format("it needs more than the {} instructions that {}",
                       grouped(invocation.declared.instructions),
                       is_declared ? "it declares" : "the network allows");
  }
  if (shortage != CauseKind::out_of_memory) return explain_failure(outcome);
  return fmt::format("it needs more than the {} bytes of memory that the network allows",
                     grouped(invocation.budget().memory));
}

// The first thing that stellar-core would object to.
TrialResult verdict_on(const Invocation& invocation, const std::optional<Outcome>& outcome,
                       bool is_declared) {
  for (const auto check : {check_declaration, check_entries}) {
    if (std::string failure = check(invocation); !failure.empty()) return {std::move(failure)};
  }
  return {outcome.value().succeeded() ? check_effects(invocation, *outcome)
                                      : host_failure(invocation, *outcome, is_declared)};
}

TrialResult with_refusal(TrialResult verdict, const std::string& refusal) {
  if (!refusal.empty()) verdict.failure += (verdict.passes() ? "" : "; and ") + refusal;
  return verdict;
}

TrialResult verdict_as_declared(const Invocation& call, const Payer& payer,
                                const EnvelopeChecker* unsent) {
  const auto on_paying = [&](std::int64_t more) {
    const Invocation paid = payer.paying(call, more);
    const bool reaches_host = check_entries(paid).empty();
    return verdict_on(paid, reaches_host ? std::optional(run_on_host(paid)) : std::nullopt, true);
  };
  if (unsent == nullptr) return on_paying(0);
  TrialResult verdict = with_refusal(on_paying(0), unsent->refusal());
  if (!verdict.passes() || !payer.is_seen_by(call) || unsent->spare_bid() == 0) return verdict;
  const TrialResult when_busy = on_paying(unsent->spare_bid());
  if (when_busy.passes()) return verdict;
  return {fmt::format("a busy network takes up to {} more stroops of its fee, and then: {}",
                      grouped(non_negative(unsent->spare_bid())), when_busy.failure)};
}

// The call, run with whatever keys, restorations and signatures it needs, and with all the
// instructions that the network allows.
class UnrestrictedCall {
 public:
  // The declaration is replaced by the suggested one.
  UnrestrictedCall(const Invocation& declared, const SimulationTerms& terms)
      : invocation(declared), find_(terms.find) {
    for (const LedgerEntry& entry : invocation.footprint) known_[entry.key] = entry;
    invocation.declared.instructions = invocation.settings.cpu_limit();
    run();
    const bool lacks_keys = outcome.error == footprint_error;
    if (lacks_keys) widen_footprint();
    if (terms.may_sign && !outcome.succeeded() && met_auth_error(outcome)) sign_again();

    invocation.declared.transaction_bytes = static_cast<std::uint32_t>(
        non_negative(declared.declared.transaction_bytes + size_in_envelope(invocation, true) -
                     size_in_envelope(declared, terms.is_declared)));
    measured = measured_declaration(invocation, outcome);
    invocation.declared = suggested_declaration(invocation, outcome);
  }

  Invocation invocation;
  Outcome outcome;
  Declared measured;
  bool was_signed = false;
  Diagnostics notes;
  std::vector<Guess> guessed;

 private:
  const LedgerEntry& known(const Bytes& key) {
    if (!known_.contains(key)) known_[key] = footprint_entry(find_(key), false, guessed);
    return known_[key];
  }

  FindEntry source() {
    return [this](const Bytes& key) {
      LedgerEntry entry = known(key);
      if (std::exchange(entry.restored, false)) entry.live_until = 0;
      return entry;
    };
  }

  void run() {
    std::vector<LedgerEntry>& footprint = invocation.footprint;
    if (ttl_operation_of(invocation.function)) {
      outcome = run_on_host(invocation);
      return;
    }
    for (LedgerEntry& entry : footprint) admit(entry, invocation, true);
    std::ranges::stable_sort(footprint, {}, &LedgerEntry::writable);
    invocation.declared.archived_entries =
        static_cast<std::uint32_t>(std::ranges::count(footprint, true, &LedgerEntry::restored));
    outcome = run_on_host(invocation);
  }

  // Keys that it declares and does not use stay, so that nothing else about the call changes.
  void widen_footprint() {
    const Discovery found = discover(invocation, AuthMode::enforce, source());
    std::vector<LedgerEntry>& footprint = invocation.footprint;
    for (const auto* keys : {&found.read_only, &found.read_write}) {
      for (const Bytes& key : *keys) {
        auto entry = std::ranges::find(footprint, key, &LedgerEntry::key);
        if (entry == footprint.end()) entry = footprint.insert(entry, known(key));
        entry->writable = entry->writable || keys == &found.read_write;
      }
    }
    run();
  }

  void sign_again() {
    Sandbox sandbox(invocation.ledger, invocation.settings, source());
    PreparedCall prepared = sandbox.prepare(invocation.function, account_text(invocation.source));
    for (LedgerEntry& entry : prepared.invocation.footprint) {
      const auto found = known_.find(entry.key);
      if (found != known_.end() && !found->second.entry.empty() && !entry.restored) {
        entry.cached = found->second.cached;
      }
    }
    Outcome signed_outcome = run_on_host(prepared.invocation);
    notes = std::move(prepared.notes);
    if (signed_outcome.error == outcome.error) {
      // It fails in the same way when it is signed, so the unsigned call is profiled, and the notes
      // about stand-in signatures do not apply.
      std::erase_if(notes,
                    [](const Diagnostic& note) { return note.kind != &note::no_check_auth; });
      return;
    }
    invocation = std::move(prepared.invocation);
    outcome = std::move(signed_outcome);
    was_signed = true;
  }

  FindEntry find_;
  std::map<Bytes, LedgerEntry> known_;
};

// A call that sees its payer's balance has to pass with the fee that it is told to declare.
UnrestrictedCall with_its_own_fee(const Invocation& declared, const SimulationTerms& terms,
                                  const Payer& payer) {
  const std::int64_t declared_fee = resource_fee_taken(declared.declared);
  const auto on_paying = [&](std::int64_t resource_fee) {
    const std::int64_t more = resource_fee - declared_fee;
    SimulationTerms paid = terms;
    paid.find = [&, more](const Bytes& key) { return payer.paying(terms.find(key), more); };
    return UnrestrictedCall(payer.paying(declared, more), paid);
  };
  UnrestrictedCall first = on_paying(declared_fee);
  if (!payer.is_seen_by(first.invocation)) return first;
  // What a call needs shows only in a run that passes.
  const bool passes = first.outcome.succeeded();
  const UnrestrictedCall passing = passes ? first : on_paying(0);
  if (!passing.outcome.succeeded()) return first;
  UnrestrictedCall with_margin = on_paying(resource_fee_taken(passing.invocation.declared));
  if (with_margin.outcome.succeeded()) return with_margin;
  // The payer may have just enough for a declaration with no margin.
  UnrestrictedCall exact = on_paying(resource_fee_taken(passing.measured));
  if (!exact.outcome.succeeded()) return passes ? exact : first;
  exact.invocation.declared = exact.measured;
  return exact;
}

TrialResult verdict_within_limits(const UnrestrictedCall& call, const EnvelopeChecker* unsent) {
  TrialResult verdict = verdict_on(call.invocation, call.outcome, false);
  if (unsent == nullptr) return verdict;
  const std::int64_t fee = call.outcome.succeeded() ? resource_fee_taken(call.measured) : 0;
  return with_refusal(
      std::move(verdict),
      unsent->refusal_with(mapped(call.invocation.footprint, &LedgerEntry::key), fee));
}

std::vector<std::string> new_keys(const Invocation& declared, const UnrestrictedCall& unrestricted,
                                  const SimulationTerms& terms) {
  std::vector<std::string> keys;
  for (const LedgerEntry& entry : unrestricted.invocation.footprint) {
    const LedgerEntry* old = declared.find(entry.key);
    const bool unpaid = entry.restored && !terms.offered.contains(entry.key);
    if (old != nullptr && (old->writable || !entry.writable) && !unpaid) continue;
    // A stand-in's code, and the nonce of a signature that we made up, are not the user's to
    // declare.
    const bool made_up =
        xdr::is_nonce(entry.key) || (xdr::is_code(entry.key) && !entry.entry.empty() &&
                                     old == nullptr && terms.find(entry.key).entry.empty());
    if (unrestricted.was_signed && made_up) continue;
    const char* use = entry.writable ? "to write" : "to read";
    keys.push_back(fmt::format("{} ({})", key_label(entry.key), unpaid ? "to restore" : use));
  }
  return keys;
}

}  // namespace

LedgerEntry footprint_entry(LedgerEntry found, bool writable, std::vector<Guess>& guessed) {
  for (std::string* guess : {&found.value_guess, &found.ttl_guess}) {
    if (!guess->empty())
      guessed.push_back({found.key, std::exchange(*guess, ""), guess == &found.ttl_guess});
  }
  found.writable = writable;
  return found;
}

CallInput simulate_call(CallInput input, const SimulationTerms& terms) {
  const Payer payer(input);
  Invocation declared = std::move(input.invocation);
  for (LedgerEntry& entry : declared.footprint) {
    admit(entry, declared, entry.writable && terms.offered.contains(entry.key));
  }
  UnrestrictedCall unrestricted = with_its_own_fee(declared, terms, payer);
  Invocation& needed = unrestricted.invocation;
  Simulation simulation{.change = input.alteration,
                        .within_limits = verdict_within_limits(unrestricted, terms.unsent),
                        .needs_signatures = unrestricted.was_signed,
                        .new_keys = new_keys(declared, unrestricted, terms)};
  // With no envelope there is no size to charge a fee on. What the network would refuse is never
  // suggested.
  if (unrestricted.outcome.succeeded() && !input.envelope.empty() &&
      check_declaration(needed).empty()) {
    simulation.resources = resource_rows(
        unrestricted.measured, terms.is_declared ? &declared.declared : nullptr, needed.declared);
  }
  if (terms.is_declared) {
    simulation.as_declared = verdict_as_declared(declared, payer, terms.unsent);
    // A call that passes as it is declared can clearly pass within the network's limits.
    if (simulation.as_declared->passes()) simulation.within_limits = {};
    const bool nothing_gained =
        simulation.as_declared == simulation.within_limits && simulation.new_keys.empty();
    simulation.profiled_as_declared = check_entries(declared).empty() &&
                                      terms.profiled != Profiled::as_suggested &&
                                      (terms.profiled == Profiled::as_declared ||
                                       simulation.as_declared->passes() || nothing_gained);
  }

  input.guessed.insert(input.guessed.begin(), unrestricted.guessed.begin(),
                       unrestricted.guessed.end());
  append(input.notes, unrestricted.notes);
  // A local call declares nothing, and its limit is the network's.
  if (input.envelope.empty()) needed.declared.instructions = needed.settings.cpu_limit();
  input.invocation =
      simulation.profiled_as_declared ? payer.paying(std::move(declared), 0) : std::move(needed);
  input.simulation = std::move(simulation);
  return input;
}

}  // namespace soroprof
