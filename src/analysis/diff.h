// Two runs of a workload, call by call.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/behaviour_changes.h"
#include "analysis/comparison.h"

namespace soroprof {

// One side is null for a call that only the other run has. `behaviour` needs both sides.
struct CallDiff {
  const MeasuredCall* before = nullptr;
  const MeasuredCall* after = nullptr;

  [[nodiscard]] const std::string& name() const {
    return (after != nullptr ? after : before)->name;
  }
  // Both runs must have kept their behaviour.
  [[nodiscard]] std::vector<BehaviourChange> behaviour() const;
};

// Calls are matched by name. Those that only the run before has come last.
using Diff = std::vector<CallDiff>;

// The result points into both.
Diff diff(const Aggregate& before, const Aggregate& after);

struct UnmeasuredChange {
  std::string name;  // "the deployment of pool", or "fill, in round 3".
  std::string function;
  Status status_before{};
  std::vector<BehaviourChange> changes;
};

// The constructors that behave otherwise, and of each repeated call the first round that does,
// unless that is its last. Both runs must have kept their behaviour.
std::vector<UnmeasuredChange> unmeasured_changes(const Aggregate& before, const Aggregate& after);

}  // namespace soroprof
