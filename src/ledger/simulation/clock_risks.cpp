// What the ledger's own number and time will do to a call. TTLs move on with them here, so that no
// entry expires.
#include "base/first_where.h"
#include "engine/host/keys.h"
#include "engine/host/log_reader.h"
#include "ledger/history/ledger.h"
#include "ledger/sandbox/recording_host.h"
#include "ledger/simulation/simulation.h"
#include "model/rate.h"

namespace soroprof {
namespace {

bool reads_the_clock(const Recording& recording) {
  for (LogReader log(recording.log); log.current().kind != StepKind::finish; log.advance()) {
    if (log.current().kind != StepKind::call) continue;
    const std::string_view function = log.function_name(log.current().number);
    if (function == "get_ledger_sequence" || function == "get_ledger_timestamp") return true;
  }
  return false;
}

LedgerEntry moved_on(LedgerEntry entry, std::uint32_t ledgers) {
  if (entry.live_until != 0) entry.live_until += std::min(ledgers, UINT32_MAX - entry.live_until);
  return entry;
}

Invocation moved_on(Invocation call, std::uint32_t ledgers) {
  call.declared.instructions = call.settings.cpu_limit();
  call.ledger.sequence += ledgers;
  call.ledger.close_time += ledgers * seconds_per_ledger;
  for (LedgerEntry& entry : call.footprint) entry = moved_on(std::move(entry), ledgers);
  return call;
}

void add_moving_keys(Risks& risks, const Invocation& call, const FindEntry& find,
                     std::uint32_t horizon) {
  const auto ledgers = first_where(horizon, [&](std::uint32_t later) {
    return run_on_host(moved_on(call, later)).error == footprint_error;
  });
  if (!ledgers) return;
  const Discovery needed =
      discover(moved_on(call, *ledgers), AuthMode::enforce, [&](const Bytes& key) {
        const LedgerEntry* own = call.find(key);
        return moved_on(own != nullptr ? *own : find(key), *ledgers);
      });
  for (const auto* keys : {&needed.read_only, &needed.read_write}) {
    for (const Bytes& key : *keys) {
      const LedgerEntry* own = call.find(key);
      if (own == nullptr || (keys == &needed.read_write && !own->writable))
        risks.push_back({RiskKind::footprint, storage_key_of(key), *ledgers});
    }
  }
}

// Each signature that is still valid, with the ledgers that it has left.
Risks signatures_of(const Invocation& call) {
  Risks risks;
  for (const Bytes& bytes : call.auth) {
    const auto entry = xdr::decode<xdr::AuthEntry>(bytes);
    if (entry.signer.empty() || entry.expiration_ledger < call.ledger.sequence) continue;
    add_once(risks, Risk{.kind = RiskKind::signature,
                         .ledgers = entry.expiration_ledger - call.ledger.sequence,
                         .address = entry.signer.text()});
  }
  return risks;
}

void add_bounds(Risks& risks, const EnvelopeTerms& terms, const LedgerInfo& ledger) {
  if (terms.max_ledger > ledger.sequence)
    risks.push_back({RiskKind::ledger_bound, {}, terms.max_ledger - 1 - ledger.sequence});
  // Some snapshots have no time.
  if (ledger.close_time == 0 || terms.max_time < ledger.close_time) return;
  const std::uint64_t seconds = terms.max_time - ledger.close_time;
  risks.push_back({.kind = RiskKind::time_bound,
                   .ledgers = static_cast<std::uint32_t>(
                       std::min<std::uint64_t>(seconds / seconds_per_ledger, UINT32_MAX)),
                   .seconds = seconds});
}

}  // namespace

Risks clock_risks(const CallInput& input, const FindEntry& find, const Invocation& call,
                  const Recording& recording, std::uint32_t horizon) {
  Risks risks;
  // A local call's signatures are ours, and so say nothing of what its users will send.
  if (!input.envelope.empty()) {
    risks = signatures_of(input.invocation);
    add_bounds(risks, terms_of(decode_envelope(input.envelope, call.ledger.network_id)).front(),
               call.ledger);
    std::erase_if(risks, [&](const Risk& risk) { return risk.ledgers > horizon; });
  }
  // Once a signature has ended, the call no longer gets as far as its keys.
  for (const Risk& signature : signatures_of(call)) horizon = std::min(horizon, signature.ledgers);
  if (reads_the_clock(recording)) add_moving_keys(risks, call, find, horizon);
  return risks;
}

}  // namespace soroprof
