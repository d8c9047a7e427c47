// Tells a change in the layout of storage from a change in what is stored. One call cannot show
// which it is: a write that one build lacks here may be one that it makes in another call.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/behaviour_changes.h"

namespace soroprof {

class StorageLayouts {
 public:
  // Both runs must have kept their behaviour.
  StorageLayouts(const Aggregate& before, const Aggregate& after);

  // Takes the changes of one call. Those to a key that only one build ever writes are of the
  // layout, unless the keys that replace each other live for different times.
  void classify(std::vector<BehaviourChange>& changes) const;

 private:
  std::set<StorageKey> of_one_build_;
};

}  // namespace soroprof
