#include <algorithm>

#include "ledger/history/ledger.h"
#include "ledger/simulation/before_call.h"
#include "ledger/simulation/envelope_checks.h"
#include "ledger/simulation/simulation.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// Simulation leaves the expiration at 0, for the signer to set.
bool is_unsigned(const Bytes& auth_entry) {
  const auto entry = xdr::decode<xdr::AuthEntry>(auth_entry);
  return !entry.signer.empty() && entry.expiration_ledger == 0;
}

}  // namespace

CallInput simulate_envelope(ByteView envelope, const LedgerView& view, Profiled profiled) {
  const Envelope call = decode_envelope(envelope, view.ledger.network_id);
  CallInput input = input_in(view, to_hex(call.hash),
                             {.function = call.function,
                              .source = call.source,
                              .auth = call.auth,
                              .declared = call.declared,
                              .ledger = view.ledger,
                              .settings = view.settings,
                              // The real one comes from the ledger that applies it.
                              .seed = call.inner_hash});
  input.envelope = call.xdr;
  input.transaction = input.name;
  Invocation& invocation = input.invocation;
  const std::vector<Bytes> keys = call.keys();
  if (std::set(keys.begin(), keys.end()).size() != keys.size()) {
    throw Error("this transaction's footprint has a key twice, so the network would refuse it",
                "Give it without resources, and soroprof finds its footprint.");
  }
  const EnvelopeChecker checker(call, view);
  invocation.declared.transaction_bytes += checker.signatures().bytes_to_come;
  const FindEntry find = before_call(view, call).find;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    invocation.footprint.push_back(
        footprint_entry(find(keys[i]), i >= call.read_only.size(), input.guessed));
  }
  // Auth that has been signed is what the user means to send, so it is profiled even if it fails.
  const SimulationTerms terms{
      .is_declared = call.has_resources,
      .may_sign = call.auth.empty() || std::ranges::any_of(call.auth, is_unsigned),
      .profiled = profiled,
      .offered = call.offered_keys(),
      .find = find,
      .unsent = &checker};
  CallInput now = simulate_call(input, terms);
  now.simulation->is_unsent = true;
  if (view.risk_ledgers > 0 && profiled != Profiled::as_suggested)
    now.risks = find_risks(input, terms, now, view.risk_ledgers);
  if (const std::string& lack = checker.signatures().lacking; !lack.empty())
    now.notes.push_back(diagnostic(note::signatures_lacking, lack));
  view.require_one_ledger();
  return now;
}

}  // namespace soroprof
