// Lets the entries of a call age, and sees what that does to it. The ledger's number and time stay
// as they are, so that only TTLs bear on the result.
#include <set>

#include "engine/billing/billing.h"
#include "engine/billing/usage.h"
#include "engine/host/keys.h"
#include "engine/host/ttl_operation.h"
#include "ledger/simulation/envelope_checks.h"
#include "ledger/simulation/simulation.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// Finding the effect of a risk takes several runs of the call, so only this many are found.
constexpr std::size_t most_effects = 6;

bool has_known_ttl(const LedgerEntry& entry) {
  return entry.exists() && xdr::has_ttl(entry.key) && !entry.restored && !entry.ttl_assumed;
}

LedgerEntry aged(LedgerEntry entry, std::uint32_t ledgers) {
  if (has_known_ttl(entry)) entry.live_until -= std::min(entry.live_until, ledgers);
  return entry;
}

// Nothing expires here, so that the call takes the path that it takes now.
std::set<Bytes> extended_after(Invocation call, std::uint32_t ledgers) {
  call.declared.instructions = call.settings.cpu_limit();
  for (LedgerEntry& entry : call.footprint) {
    if (has_known_ttl(entry))
      entry.live_until = std::max(aged(entry, ledgers).live_until, call.ledger.sequence);
  }
  std::set<Bytes> keys;
  for (const EntryChange& change : run_on_host(call).changes) {
    if (change.new_live_until > change.old_live_until) keys.insert(change.key);
  }
  return keys;
}

// Finds, by bisection, the ledger between `early` and `late` from which the call starts to extend
// each key. The sets are the keys that it extends at those two times.
void add_extensions(Risks& risks, const Invocation& call, std::uint32_t early,
                    const std::set<Bytes>& at_early, std::uint32_t late,
                    const std::set<Bytes>& at_late) {
  if (std::ranges::includes(at_early, at_late)) return;
  if (late - early > 1) {
    const std::uint32_t middle = early + (late - early) / 2;
    const std::set<Bytes> at_middle = extended_after(call, middle);
    add_extensions(risks, call, early, at_early, middle, at_middle);
    return add_extensions(risks, call, middle, at_middle, late, at_late);
  }
  for (const Bytes& key : at_late) {
    if (!at_early.contains(key)) risks.push_back({RiskKind::extends, storage_key_of(key), late});
  }
}

Risk::Effect effect_after(CallInput input, SimulationTerms terms, std::uint32_t ledgers,
                          const Bytes& result) {
  for (LedgerEntry& entry : input.invocation.footprint) entry = aged(entry, ledgers);
  terms.find = [find = terms.find, ledgers](const Bytes& key) { return aged(find(key), ledgers); };
  const CallInput later = simulate_call(std::move(input), terms);
  const Simulation& verdicts = later.simulation.value();
  Risk::Effect effect{verdicts.within_limits.failure,
                      verdicts.as_declared.value_or(TrialResult()).failure};
  if (!effect.failure.empty()) return effect;
  const Outcome outcome = run_on_host(later.invocation);
  if (outcome.value != result) effect.result = describe_value(outcome.value);
  const Fee fee = fee_for(as_declared(later, outcome), outcome);
  effect.fee = non_negative(fee.total());
  return effect;
}

}  // namespace

Risks find_risks(const CallInput& input, SimulationTerms terms, const CallInput& now,
                 std::uint32_t horizon) {
  // If stellar-core would refuse it now, that refusal must not be reported as a risk of waiting.
  if (terms.unsent != nullptr && !terms.unsent->refusal().empty()) terms.unsent = nullptr;
  const Invocation& call = now.invocation;
  const Recording recording = record(call);
  const Outcome& outcome = recording.outcome;
  if (!outcome.succeeded()) return {};
  Risks risks;
  for (const LedgerEntry& entry : call.footprint) {
    if (!has_known_ttl(entry) || entry.has_expired(call.ledger.sequence) ||
        xdr::is_nonce(entry.key))
      continue;
    const std::uint32_t left = entry.live_until - call.ledger.sequence;
    if (left <= horizon) risks.push_back({RiskKind::expires, storage_key_of(entry.key), left});
  }
  if (!ttl_operation_of(call.function))
    add_extensions(risks, call, 0, extended_after(call, 0), horizon, extended_after(call, horizon));
  std::ranges::stable_sort(risks, {}, &Risk::ledgers);

  std::map<std::uint32_t, Risk::Effect> effects;
  for (Risk& risk : risks) {
    // An entry is still live in the last ledger of its TTL.
    const std::uint32_t ledgers = risk.ledgers + (risk.kind == RiskKind::expires ? 1 : 0);
    if (!effects.contains(ledgers) && effects.size() < most_effects)
      effects[ledgers] = effect_after(input, terms, ledgers, outcome.value);
    if (effects.contains(ledgers)) risk.effect = effects[ledgers];
  }
  append(risks, clock_risks(input, terms.find, call, recording, horizon));
  std::ranges::stable_sort(risks, {}, &Risk::ledgers);
  return risks;
}

}  // namespace soroprof
