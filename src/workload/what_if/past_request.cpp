#include "workload/what_if/past_request.h"

#include "base/crypto.h"
#include "base/json.h"
#include "formats/trace/trace.h"

namespace soroprof {

namespace {

// An envelope has another hash on each network.
std::vector<Bytes> possible_hashes(const HistorySources& sources, const HeldTransaction& held) {
  if (!held.hash.empty()) return {held.hash};
  if (held.parts.envelope.empty())
    throw Error(held.name + " has no envelope and no hash, so its call cannot be run",
                "Give the transaction's hash, or a trace of it.");
  const std::vector<std::string> passphrases =
      sources.has_ledgers() ? possible_passphrases(sources.network)
                            : std::vector{sources.network.connect()->passphrase()};
  return mapped(passphrases, [&](const std::string& passphrase) {
    return decode_envelope(held.parts.envelope, sha256(passphrase)).hash;
  });
}

}  // namespace

GivenCall read_given_call(const std::string& subject) {
  Json other;
  if (auto held = read_held(subject, other)) return {.held = std::move(held)};
  return {.trace = trace_in(other, subject)};
}

bool is_in_history(const HistorySources& sources, const HeldTransaction& held) {
  if (held.is_whole() || held.is_only_hash()) return true;
  // A transaction that stellar-core refused is in no ledger.
  const bool was_refused = held.header.sequence == 0 && !held.parts.result.empty() &&
                           decode_result(held.parts.result).is_refusal();
  if (was_refused || (held.hash.empty() && held.parts.envelope.empty())) return false;
  if (sources.has_ledgers()) return true;
  return sources.network.has_server() &&
         (held.header.sequence != 0 ||
          sources.network.connect()->transaction(possible_hashes(sources, held).front()).ledger);
}

PastTransaction find_past(const Profiler& profiler, const PastCallRequest& request,
                          const GivenCall& call) {
  if (call.trace) return {*call.trace};
  const HeldTransaction& held = call.held.value();
  WantedTransaction wanted{"", request.ledger, request.state_at};
  if (held.is_whole()) {
    SavedReply saved = read_saved_reply(request.sources, held);
    wanted.hash = saved.transaction.ledger.transactions[0].hash;
    return open_history(request.sources, std::move(saved))->find(profiler, wanted);
  }
  if (!wanted.ledger && held.header.sequence != 0) wanted.ledger = held.header.sequence;
  PastTransaction past;
  std::optional<Error> first_refusal;
  for (const Bytes& hash : possible_hashes(request.sources, held)) {
    wanted.hash = hash;
    const auto refusal =
        refusal_of([&] { past = open_history(request.sources)->find(profiler, wanted); });
    if (!refusal) return past;
    if (!first_refusal) first_refusal = refusal;
  }
  throw Error(first_refusal.value());
}

std::vector<Replacement> load_builds(const PastCallRequest& request, SymbolFinder& symbols) {
  return mapped(request.builds, [&](const NewBuild& build) {
    return Replacement{build.contract, symbols.load_contract(build.file), build.file};
  });
}

WhatIf changes_to(const PastTransaction& past, const PastCallRequest& request,
                  std::vector<Replacement> builds) {
  const Sources& sources = request.sources;
  for (Replacement& build : builds) {
    if (build.contract.empty() || !past.call.input) continue;
    const Bytes& network_id = past.call.input->invocation.ledger.network_id;
    build.contract =
        sources.network.config().contract(build.contract, network_id).value_or(build.contract);
  }
  return {std::move(builds),       request.state_at,
          sources.ledger.protocol, past.has_used_settings ? std::nullopt : sources.ledger.settings,
          sources.ledger.state,    sources.ledger.timestamp,
          sources.ledger.overrides};
}

}  // namespace soroprof
