// Two runs of a call, side by side: their costs, and whether they did the same.
#pragma once

#include "analysis/behaviour_changes.h"
#include "analysis/comparison.h"
#include "engine/profiler/profiler.h"
#include "engine/symbols/symbolize.h"
#include "ledger/past/past_transaction.h"
#include "query/cost_summary.h"

namespace soroprof {

// A call path in either run. Each cost is its own, without its callees'.
struct PathChange {
  std::size_t parent = 0;    // Parents come first, and the root is its own.
  std::size_t function = 0;  // In the comparison's functions.
  std::optional<Cost> before;
  std::optional<Cost> after;
};

// What tells one of the two runs from the other.
struct RunName {
  std::string call;                  // With its arguments.
  std::vector<std::string> details;  // Its transaction, its code and where it ran.
};

struct CallComparison {
  CostSummary before;
  CostSummary after;
  Comparison costs;
  BehaviourComparison behaviour;
  std::vector<PathChange> paths;
  std::vector<std::string> notes;
  std::string name;  // Of the run after, for output files.
  RunName before_name;
  RunName after_name;
};

// A new build is given whatever footprint, resources and signatures it needs. A past call that
// failed for lack of those would then seem to have been mended by it, so this gives its own code
// the same. Nothing if the call compares fairly as it is.
std::optional<ProfiledCall> on_equal_terms(const Profiler& profiler, const PastTransaction& past,
                                           const ProfiledCall& after);

// Neither run may be incomplete.
CallComparison compare_calls(const ProfiledCall& before, const ProfiledCall& after,
                             LibraryFrames library_frames = LibraryFrames::folded);
// For two sums of many calls. It has only their costs and their paths.
CallComparison compare_sums(const Profile& before, const Profile& after);

}  // namespace soroprof
