#include "analysis/diff.h"

namespace soroprof {
namespace {

CostSummary totals_in(const CostSummary& summary) {
  return {.call = summary.call,
          .entry_point = summary.entry_point,
          .protocol = summary.protocol,
          .settings = summary.settings,
          .status = summary.status,
          .resources = summary.resources};
}

}  // namespace

Comparison CallDiff::costs() const {
  const MeasuredFigures& old = *before->figures;
  const MeasuredFigures& now = *after->figures;
  return old.depth >= Depth::tree && now.depth >= Depth::tree
             ? compare_costs(old.summary, now.summary)
             : compare_costs(totals_in(old.summary), totals_in(now.summary));
}

std::vector<BehaviourChange> CallDiff::behaviour() const {
  return behaviour_changes(before->figures->behaviour.value(), after->figures->behaviour.value());
}

Diff diff(const Aggregate& before, const Aggregate& after) {
  std::map<std::string_view, const MeasuredCall*> unmatched;
  for (const MeasuredCall& call : before.calls) unmatched.emplace(call.name, &call);
  Diff calls;
  for (const MeasuredCall& call : after.calls) {
    // A call that has been marked since is still the same call.
    auto old = unmatched.extract(call.name);
    if (old.empty()) old = unmatched.extract(call.unmarked_name);
    calls.push_back({old.empty() ? nullptr : old.mapped(), &call});
  }
  for (const auto& [name, call] : unmatched) calls.push_back({call, nullptr});
  return calls;
}

}  // namespace soroprof
