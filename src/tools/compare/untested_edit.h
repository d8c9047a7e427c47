// What an edit has changed that no call ran. With any of that, its behaviour is unknown.
#pragma once

#include "tools/compare/build_comparison.h"
#include "tools/compare/side.h"

namespace soroprof {

// Both sides have made their calls, and watched the `changed` contracts, in that order.
void find_untested(BuildComparison& made, Workload& workload,
                   const std::vector<const WorkloadContract*>& changed, const SourceEdit& edit,
                   const Side& before, const Side& after);

}  // namespace soroprof
