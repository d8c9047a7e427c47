#include "tools/compare/side.h"

#include "base/crypto.h"
#include "engine/profiler/naming.h"

namespace soroprof {
namespace {

using SeeCall = std::function<void(const WorkloadCall&, const CostSummary& totals, const CallInput&,
                                   Profile& priced, bool is_first)>;

// It takes the result's tree, and so must be the last to look at it. The calls that are identical
// share a result, and `is_first` is true for the first of them.
Visit with_priced_trees(SeeCall see) {
  const auto shared = std::make_shared<SeeCall>(std::move(see));
  return [shared](const std::shared_ptr<CallResult>& result) -> Take {
    CostSummary totals = summarize_totals(result->profile());
    const auto priced = std::make_shared<Profile>(with_fees(std::move(result->call.profile)));
    return [shared, result, priced, its_totals = std::move(totals),
            is_first = true](const WorkloadCall& call) mutable {
      (*shared)(call, its_totals, result->call.input.value(), *priced,
                std::exchange(is_first, false));
    };
  };
}

}  // namespace

const Bytes& Side::wasm_of(const WorkloadContract& contract) const {
  const auto other = builds.find(sha256(contract.wasm));
  return other == builds.end() ? contract.wasm : other->second;
}

const SymbolTable& Side::symbols_of(Workload& workload, const WorkloadContract& contract) const {
  return soroprof::symbols_of(wasm_of(contract), workload.view.ledger.protocol, workload.symbols);
}

void Side::watch(Workload& workload, const WorkloadContract& contract) {
  coverage.emplace_back(contract.name, wasm_of(contract));
  lines.add_build(wasm_of(contract), symbols_of(workload, contract));
}

void Side::make_calls(Workload& workload, NamedKeys& keys, const Counts& counts) {
  // The workload's own finder is read by other threads while it runs.
  SymbolFinder finder = workload.symbols;
  ReplayedSum counted(finder, keys);
  ReplayedSum others(finder, keys);
  ReplayedSum failed(finder, keys);
  Plan plan = plan_to_compare(workload, Depth::coverage, builds);
  plan.keeps_behaviour = true;
  const auto adding = [&](bool may_count) {
    return with_priced_trees([&, may_count](const WorkloadCall& call, const CostSummary& totals,
                                            const CallInput& input, Profile& priced,
                                            bool is_first) {
      (may_count && counts(call, totals) ? counted : others).add(input, priced);
      if (totals.status != Status::success) failed.add(input, priced);
      if (!is_first) return;
      for (Coverage& build : coverage) build.add(input, priced);
      lines.look_at(input);
    });
  };
  plan.unmeasured = adding(false);
  run = aggregate(workload, plan, adding(true));
  sum = counted.finish(workload.title);
  lines.add(sum);
  lines.add(others.finish(""));
  lines.mark_failed(failed.finish(""));
}

void Side::sum_again(Workload& workload, NamedKeys& keys, const Counts& counts) {
  SymbolFinder finder = workload.symbols;
  ReplayedSum counted(finder, keys);
  workload.run(plan_to_compare(workload, Depth::coverage, builds),
               with_priced_trees([&](const WorkloadCall& call, const CostSummary& totals,
                                     const CallInput& input, Profile& priced, bool) {
                 if (counts(call, totals)) counted.add(input, priced);
               }));
  sum = counted.finish(workload.title);
}

Plan plan_to_compare(const Workload& workload, Depth depth, Builds builds) {
  Plan plan{.depth = depth, .builds = std::move(builds)};
  if (!workload.is_partial) plan.wants = [](const WorkloadCall&) { return true; };
  return plan;
}

const MeasuredCall* find_call(const Aggregate& run, const WorkloadCall& call) {
  const auto found = std::ranges::lower_bound(run.calls, call.index, {}, &MeasuredCall::index);
  return found != run.calls.end() && found->index == call.index ? &*found : nullptr;
}

}  // namespace soroprof
