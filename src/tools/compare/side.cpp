#include "tools/compare/side.h"

#include "base/crypto.h"
#include "engine/profiler/naming.h"

namespace soroprof {
namespace {

Visit summing(SummedProfile& sum, const Counts& counts) {
  return [&](const std::shared_ptr<CallResult>& result) -> Take {
    return [&, result, totals = summarize_totals(result->profile())](const WorkloadCall& call) {
      if (counts(call, totals)) sum.add(result->profile());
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
      lines.add(unseen->call, unseen->profile());
      unseen.reset();
    };
  };
  Plan plan = plan_to_compare(workload, Depth::tree, builds);
  plan.keeps_behaviour = true;
  plan.unmeasured = cover;
  sum = SummedProfile(&keys);
  run = aggregate(workload, plan, both(cover, summing(sum, counts)), Rows::dropped);
}

void Side::sum_again(Workload& workload, NamedKeys& keys, const Counts& counts) {
  sum = SummedProfile(&keys);
  workload.run(plan_to_compare(workload, Depth::tree, builds), summing(sum, counts));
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
