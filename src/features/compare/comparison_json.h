// Comparisons and benchmarks as JSON. docs/optimising.md describes it; its fields are a promise.
#pragma once

#include "base/json_fwd.h"
#include "features/compare/comparison.h"

namespace soroprof {

Json cost_json(const Cost& cost);
Json cost_summary_json(const CostSummary& summary);
// The rows that changed, the largest change in `measure` first.
Json changes_json(const RowChanges& rows, const Metric& metric);
// Adds `delta`, `functions`, `lines`, `keys`, `comparable` and `warnings`.
void add_comparison_json(Json& report, const Comparison& comparison, const Metric& metric);

}  // namespace soroprof
