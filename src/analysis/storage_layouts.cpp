#include "analysis/storage_layouts.h"

#include <algorithm>
#include <iterator>

namespace soroprof {
namespace {

std::set<StorageKey> keys_written_in(const Aggregate& run) {
  std::set<StorageKey> keys;
  const auto add = [&](const Behaviour& behaviour) {
    for (const auto& [place, effect] : behaviour.effects[writes_aspect]) {
      if (effect.kind == EffectKind::stored_value) keys.insert(effect.key);
    }
  };
  for (const MeasuredCall& call : run.calls) add(*call.figures->behaviour);
  for (const auto& [name, call] : run.unmeasured) std::ranges::for_each(call.rounds, add);
  return keys;
}

}  // namespace

StorageLayouts::StorageLayouts(const Aggregate& before, const Aggregate& after) {
  std::ranges::set_symmetric_difference(keys_written_in(before), keys_written_in(after),
                                        std::inserter(of_one_build_, of_one_build_.end()));
}

void StorageLayouts::classify(std::vector<BehaviourChange>& changes) const {
  std::set<std::string> old_ttls;
  std::set<std::string> new_ttls;
  for (const BehaviourChange& change : changes) {
    if (change.kind != BehaviourKind::ttls || !of_one_build_.contains(change.key)) continue;
    if (!change.before.empty()) old_ttls.insert(change.before);
    if (!change.after.empty()) new_ttls.insert(change.after);
  }
  const bool lives_as_long = old_ttls.empty() || new_ttls.empty() || old_ttls == new_ttls;
  for (BehaviourChange& change : changes) {
    if (of_one_build_.contains(change.key) && (change.kind != BehaviourKind::ttls || lives_as_long))
      change.kind = BehaviourKind::layout;
  }
}

}  // namespace soroprof
