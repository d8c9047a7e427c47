#include "analysis/aggregate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "project/cargo/stale_wasm.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

// Code from a newer SDK than the ledger's protocol can still replay a trace of its own protocol.
SizeRow cost_of_code(const Bytes& wasm, const std::string& name, const LedgerView& view) {
  SizeRow size;
  if (!refusal_of([&] { size = measure_total(wasm, name, view); })) return size;
  return measure_total(wasm, name, overridden(view, {.protocol = host_pins().back().protocol}));
}

void add_round(UnmeasuredCall& unmeasured, const WorkloadCall& call, Behaviour round) {
  unmeasured.function = call.function;
  std::vector<Behaviour>& rounds = unmeasured.rounds;
  if (rounds.size() < UnmeasuredCall::whole_rounds) return rounds.push_back(std::move(round));
  rounds.resize(UnmeasuredCall::whole_rounds + 1);
  rounds.back().fold_in(round);
}

}  // namespace

MeasuredFigures figures_of(CallResult& result, Rows rows) {
  const ProfiledCall& call = result.call;
  require_tree(call.profile.run);
  const Profile& profile = result.profile();
  const Limit* tightest = profile.bill.tightest_limit();
  const auto pays_for_old_entry = [](const KeyRecord& key) {
    return key.size_before && key.rent > 0 && key.live_until_before != key.live_until_after;
  };
  MeasuredFigures figures{
      summarize_run(call, profile, result.depth < Depth::tree ? Rows::dropped : rows),
      tightest != nullptr ? *tightest : Limit(),
      !profile.run.divergence.empty(),
      result.fails_unasked,
      result.difference,
      std::ranges::any_of(profile.bill.keys, pays_for_old_entry),
      profile.run.notes,
      unknowns_of(call)};
  if (!figures.summary.has_rows()) return figures;
  for (const Frame& frame : profile.tree.frames()) {
    const auto table = call.symbols().find(frame.wasm);
    if (frame.kind == FrameKind::contract && table != call.symbols().end())
      figures.workspaces[profile.labels.contract_label(frame.contract).name] =
          table->second.workspace;
  }
  return figures;
}

Aggregate aggregate_calls(Workload& workload, Plan plan, const Visit& also, Rows rows) {
  Aggregate all;
  std::map<Bytes, Bytes> old_hashes;
  for (const auto& [hash, wasm] : plan.builds) old_hashes[sha256(wasm)] = hash;
  const auto take_behaviour = [&](CallResult& result) {
    for (const auto& [now, before] : old_hashes) result.behaviour.value().replace_hash(now, before);
    return std::move(result.behaviour);
  };
  const Visit measure = [&](const std::shared_ptr<CallResult>& result) -> Take {
    const auto figures = std::make_shared<MeasuredFigures>(figures_of(*result, rows));
    if (workload.mocked_auth) figures->summary.auth = name_of(*workload.mocked_auth);
    if (plan.keeps_behaviour)
      figures->behaviour = std::make_shared<Behaviour>(take_behaviour(*result).value());
    return [&all, figures](const WorkloadCall& call) { all.calls.push_back({call, figures}); };
  };
  if (plan.keeps_behaviour) {
    const auto keep_round = [&](const WorkloadCall& call, CallResult& result) {
      add_round(all.unmeasured[call.name], call, take_behaviour(result).value());
    };
    plan.unmeasured = both(in_order(keep_round), plan.unmeasured);
  }
  static_cast<RunReport&>(all) = workload.run(plan, both(measure, also));
  for (const MeasuredCall& call : all.calls) all.unknowns.add(call.figures->unknowns);
  for (const WorkloadContract& contract : workload.contracts) {
    if (contract.file) all.unknowns.add(unknowns_of_file(*contract.file));
  }
  all.unknowns.accept(workload.options.accepted);
  return all;
}

Aggregate aggregate(Workload& workload, const Plan& plan, const Visit& also, Rows rows) {
  Aggregate all = aggregate_calls(workload, plan, also, rows);
  for (const WorkloadContract& contract : workload.contracts) {
    const auto other = plan.builds.find(sha256(contract.wasm));
    const Bytes& wasm = other != plan.builds.end() ? other->second : contract.wasm;
    const auto refusal = refusal_of([&] {
      all.code.push_back(
          {contract.name, cost_of_code(wasm, contract.name, workload.view), contract.limit});
    });
    if (refusal) all.failures.push_back(fmt::format("{}. {}", refusal->what(), refusal->remedy));
  }
  return all;
}

Spread spread_of(std::vector<std::uint64_t> figures) {
  std::ranges::sort(figures);
  return {figures.front(), figures[(figures.size() - 1) / 2], figures.back()};
}

// The calls of a workload nearly always have the same settings, and writing them out is slow.
std::string fingerprint_of(const Settings& settings) {
  thread_local std::optional<std::pair<Settings, std::string>> last;
  if (!last || last->first != settings)
    last.emplace(settings, to_hex(sha256(to_text(settings_to_json(settings)))).substr(0, 16));
  return last->second;
}

CostSummary summarize_run(const ProfiledCall& call, const Profile& profile, Rows rows) {
  CostSummary summary = rows == Rows::kept ? summarize_costs(profile) : summarize_totals(profile);
  summary.settings = call.input ? fingerprint_of(call.input->invocation.settings) : "unknown";
  return summary;
}

}  // namespace soroprof
