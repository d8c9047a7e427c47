// One side of a comparison of builds: the builds, and what a workload's calls did on them.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/line_coverage.h"
#include "analysis/replayed_sum.h"

namespace soroprof {

// Whether a call's cost counts in the sum, given how it ended on this side.
using Counts = std::function<bool(const WorkloadCall&, const CostSummary& totals)>;

struct Side {
  [[nodiscard]] const Bytes& wasm_of(const WorkloadContract& contract) const;
  [[nodiscard]] const SymbolTable& symbols_of(Workload& workload,
                                              const WorkloadContract& contract) const;

  // Has `make_calls` note what the calls run of that contract.
  void watch(Workload& workload, const WorkloadContract& contract);
  // Makes the calls that a comparison looks at, and keeps the totals and the behaviour of each.
  void make_calls(Workload& workload, NamedKeys& keys, const Counts& counts);
  // Makes them again, for the sum alone.
  void sum_again(Workload& workload, NamedKeys& keys, const Counts& counts);

  Builds builds;  // None if they are the workload's own.
  Aggregate run;
  Profile sum;                     // Of the calls that count.
  std::vector<Coverage> coverage;  // Of each contract that is watched.
  LineCoverage lines;
};

// A call that only sets up can change its behaviour too, so it is compared, unless there is a
// filter.
Plan plan_to_compare(const Workload& workload, Depth depth, Builds builds);

// Null if the run could not make that call.
const MeasuredCall* find_call(const Aggregate& run, const WorkloadCall& call);

}  // namespace soroprof
