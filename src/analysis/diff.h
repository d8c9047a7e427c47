// Two runs of a workload, call by call.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/comparison.h"

namespace soroprof {

// One side is null for a call that only the other run has. The functions need both sides.
struct CallDiff {
  const MeasuredCall* before = nullptr;
  const MeasuredCall* after = nullptr;

  [[nodiscard]] const std::string& name() const {
    return (after != nullptr ? after : before)->name;
  }
  // It has rows only if both calls were broken down.
  [[nodiscard]] Comparison costs() const;
  // Both runs must have kept their behaviour.
  [[nodiscard]] std::vector<BehaviourChange> behaviour() const;
};

// Calls are matched by name. Those that only the run before has come last.
using Diff = std::vector<CallDiff>;

// The result points into both.
Diff diff(const Aggregate& before, const Aggregate& after);

}  // namespace soroprof
