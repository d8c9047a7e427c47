// Two runs of a call, side by side: their costs, and whether they did the same.
#pragma once

#include "features/compare/comparison.h"

namespace soroprof {

inline constexpr std::array behaviour_aspects = {"result", "events", "writes", "auth"};

struct BehaviourChange {
  std::string aspect;   // One of behaviour_aspects.
  std::string subject;  // "event 2", a key, or an address.
  std::string before;   // Empty where there was none.
  std::string after;
};

// A call path in either run. Each cost is its own, without its callees'.
struct PathChange {
  std::size_t parent = 0;    // Parents come first, and the root is its own.
  std::size_t function = 0;  // In the comparison's functions.
  std::optional<Cost> before;
  std::optional<Cost> after;
};

struct CallComparison {
  CostSummary before;
  CostSummary after;
  Comparison costs;
  // Nothing if it could not be compared.
  std::optional<std::vector<BehaviourChange>> behaviour;
  std::vector<PathChange> paths;
  std::vector<std::string> notes;
  std::string name;  // Of the run after, for output files.
};

// Lays the two named trees over each other, by the functions that `costs` has matched.
std::vector<PathChange> changed_paths(const Profile& before, const Profile& after,
                                      const Comparison& costs);

}  // namespace soroprof
