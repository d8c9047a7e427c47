// One call's costs as their difference from another's. An edit that moves both alike leaves the
// difference as it was, and so does not show in a baseline.
#pragma once

#include <optional>

#include "query/cost_summary.h"

namespace soroprof {

// A figure of a difference may have wrapped around. Empty if `with_difference` would not give
// back `call` exactly.
std::optional<CostSummary> difference_between(const CostSummary& call, const CostSummary& like);
CostSummary with_difference(const CostSummary& like, const CostSummary& difference);

// Puts its rows in the order that a summary has them in.
void sort_rows(CostSummary& summary);

}  // namespace soroprof
