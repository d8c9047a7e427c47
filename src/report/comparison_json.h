// Comparisons and benchmarks as JSON. docs/optimising.md describes it; its fields are a promise.
#pragma once

#include "analysis/gate.h"
#include "base/json_fwd.h"

namespace soroprof {

Json spend_json(const Spend& spend);
Json digest_json(const Digest& digest);
// The rows that changed, the largest change in `measure` first.
Json changes_json(const RowChanges& rows, const Measure& measure);
// Adds `delta`, `functions`, `lines`, `keys`, `comparable` and `warnings`.
void add_comparison_json(Json& report, const Comparison& comparison, const Measure& measure);
Json standing_json(const CallStanding& standing);

}  // namespace soroprof
