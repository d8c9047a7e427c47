// Holds each call on the builds after to what it cost on those before, and to the user's limits.
#pragma once

#include "analysis/gate/bench_result.h"
#include "analysis/gate/scoped_limits.h"
#include "tools/compare/side.h"

namespace soroprof {

// Both sides have made their calls. The run after is given the limits, and keeps only its named
// calls.
BenchReport check_costs(Workload& workload, const Side& before, Side& after, const CostGate& gate);

}  // namespace soroprof
