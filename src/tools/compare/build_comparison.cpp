#include "tools/compare/build_comparison.h"

namespace soroprof {

std::set<BehaviourKind> BuildComparison::kinds_of_change() const {
  std::set<BehaviourKind> kinds;
  if (!new_functions.empty() || !removed_functions.empty()) kinds.insert(BehaviourKind::functions);
  for (const ReplayedCall& call : calls.differing) {
    if (call.behaviour.empty()) kinds.insert(BehaviourKind::results);
    for (const BehaviourChange& change : call.behaviour) kinds.insert(change.kind);
  }
  return kinds;
}

std::optional<bool> BuildComparison::is_same() const {
  return new_functions.empty() && removed_functions.empty() ? calls.is_same() : false;
}

Verdict BuildComparison::behaviour_verdict() const {
  return is_same() == false ? Verdict::fails : calls.verdict();
}

Verdict BuildComparison::verdict() const {
  if (!cost_gate) return behaviour_verdict();
  const Verdict of_cost = cost_gate->verdict();
  if (!checks_behaviour || of_cost == Verdict::fails) return of_cost;
  return behaviour_verdict() == Verdict::passes ? of_cost : behaviour_verdict();
}

}  // namespace soroprof
