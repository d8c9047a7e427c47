#include "workload/what_if/past_request.h"

#include "base/json.h"
#include "formats/trace/trace.h"

namespace soroprof {

PastTransaction find_past(const Profiler& profiler, const PastCallRequest& request,
                          const SavedOrPastCall& call) {
  WantedTransaction wanted{call.hash, request.ledger, request.state_at};
  std::optional<SavedReply> saved;
  if (call.hash.empty()) {
    const Json file = read_saved_json(call.file);
    if (!is_saved_transaction(file)) return {trace_in(file, call.file)};
    saved = read_saved_reply(request.sources, file, call.file);
    wanted.hash = saved->transaction.ledger.transactions[0].hash;
  }
  return open_history(request.sources, std::move(saved))->find(profiler, wanted);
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
  return {std::move(builds), request.state_at, sources.ledger.protocol,
          past.has_used_settings ? std::nullopt : sources.ledger.settings, sources.ledger.state};
}

}  // namespace soroprof
