// The calls that will stop fitting, each on the line that grows.
#pragma once

#include "lsp/costs/source_costs.h"
#include "workload/workload.h"

namespace soroprof {

// Searches the loaded workload on this thread alone, so that the editor keeps the other cores. It
// is empty if there is nothing to add to `costs`.
std::optional<SourceCosts> with_growth_findings(const SourceCosts& costs, Workload& workload);

}  // namespace soroprof
