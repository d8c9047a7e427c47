#include "tools/compare/side.h"

#include "base/crypto.h"
#include "engine/profiler/naming.h"

namespace soroprof {
namespace {

// Adds each call to the sum that `choose` gives for it, unless that is null.
Visit summing(std::function<ReplayedSum*(const WorkloadCall&, const CostSummary&)> choose) {
  const auto shared = std::make_shared<decltype(choose)>(std::move(choose));
  return [shared](const std::shared_ptr<CallResult>& result) -> Take {
    return [shared, result, totals = summarize_totals(result->profile()),
            priced = std::make_shared<Profile>(with_fees(result->call.profile))](
               const WorkloadCall& call) {
      if (ReplayedSum* sum = (*shared)(call, totals)) sum->add(result->call, *priced);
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
  const Visit cover = [this](const std::shared_ptr<CallResult>& result) -> Take {
    // The calls that are identical share a take, and only the first needs the result.
    return [this, unseen = result](const WorkloadCall&) mutable {
      if (!unseen) return;
      for (Coverage& build : coverage) build.add(unseen->call);
      lines.look_at(unseen->call);
      unseen.reset();
    };
  };
  // The workload's own finder is read by other threads while it runs.
  SymbolFinder finder = workload.symbols;
  ReplayedSum counted(finder, keys);
  ReplayedSum others(finder, keys);
  Plan plan = plan_to_compare(workload, Depth::coverage, builds);
  plan.keeps_behaviour = true;
  plan.unmeasured =
      both(cover, summing([&](const WorkloadCall&, const CostSummary&) { return &others; }));
  const Visit add = summing([&](const WorkloadCall& call, const CostSummary& totals) {
    return counts(call, totals) ? &counted : &others;
  });
  run = aggregate(workload, plan, both(cover, add));
  sum = counted.finish(workload.title);
  lines.add(sum);
  lines.add(others.finish(""));
}

void Side::sum_again(Workload& workload, NamedKeys& keys, const Counts& counts) {
  SymbolFinder finder = workload.symbols;
  ReplayedSum counted(finder, keys);
  workload.run(plan_to_compare(workload, Depth::coverage, builds),
               summing([&](const WorkloadCall& call, const CostSummary& totals) {
                 return counts(call, totals) ? &counted : nullptr;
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
