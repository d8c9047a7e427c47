#include "workload/what_if/unsent_request.h"

#include "base/crypto.h"
#include "base/text.h"
#include "ledger/past/unrun_transaction.h"
#include "ledger/rpc/present.h"
#include "ledger/simulation/simulation.h"
#include "workload/what_if/overrides.h"

namespace soroprof {
namespace {

// An input that says which network it is of is taken to be for that one, and not for the default.
LedgerView view_for(Sources sources, const HeldTransaction& held) {
  NetworkFlags& flags = sources.network.flags;
  const std::optional<std::string> own = held.known_passphrase();
  if (sources.ledger.state) {
    const std::optional<std::string> named = sources.network.named_passphrase();
    sources.ledger.passphrase = named ? named : own;
    LedgerView view = snapshot_view(sources.ledger, SnapshotUse::transaction);
    if (!named || sha256(*named) == view.ledger.network_id) return view;
    throw Error(sources.ledger.state->string() + " is not a snapshot of " + network_name(*named),
                "Give a snapshot of that network, or leave the network out.");
  }
  if (own && !sources.network.is_named() && !flags.passphrase) flags.name = network_name(*own);
  return overridden(present_view(sources.network.connect()), sources.ledger);
}

// `choose` gives the envelope to simulate.
ProfiledCall simulate_chosen(const Profiler& profiler, const Sources& sources,
                             const HeldTransaction& held,
                             const std::function<Bytes(const LedgerView&)>& choose) {
  require_one_host_call(held.parts.envelope);
  const LedgerOptions& options = sources.ledger;
  const Overrides overrides(options.overrides);
  CallInput input;
  on_one_ledger([&] {
    const LedgerView plain = view_for(sources, held);
    LedgerView view = plain;
    view.find = [&](const Bytes& key) {
      return overrides.over(plain.find(key), plain.ledger, plain.settings);
    };
    input = simulate_envelope(choose(view), view);
  });
  std::vector<std::string> changes;
  if (options.timestamp) changes.push_back(phrase_of_time(*options.timestamp));
  if (options.overrides) changes.push_back(overrides.phrase(input.invocation));
  input.simulation.value().change = joined(changes, ", and ");
  if (!held.parts.result.empty()) {
    const TransactionResult result = decode_result(held.parts.result);
    input.notes.push_back(diagnostic(
        note::chain_result, result.is_refusal() ? result.code : name_of(result.operation)));
  }
  return profiler.profile(std::move(input));
}

}  // namespace

ProfiledCall simulate_held(const Profiler& profiler, const Sources& sources,
                           const HeldTransaction& held) {
  return simulate_chosen(profiler, sources, held,
                         [&](const LedgerView&) { return held.parts.envelope; });
}

Assembled assemble_held(const Profiler& profiler, const Sources& sources,
                        const HeldTransaction& held) {
  Assembled made;
  made.call = simulate_chosen(profiler, sources, held, [&](const LedgerView& view) {
    made.envelope = assemble(held.parts.envelope, view);
    return made.envelope.empty() ? held.parts.envelope : made.envelope;
  });
  const auto& verdict = made.call.profile.run.simulation.value().as_declared;
  if (!verdict || !verdict->passes()) made.envelope.clear();
  return made;
}

ProfiledCall describe_held(const Sources& sources, const HeldTransaction& held) {
  if (!sources.ledger.state && !sources.network.has_server()) return describe_unrun(held, nullptr);
  const LedgerView view = view_for(sources, held);
  return describe_unrun(held, &view);
}

}  // namespace soroprof
