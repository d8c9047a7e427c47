// What changed between two runs, as tables and as JSON.
#pragma once

#include "analysis/comparison.h"
#include "base/json_fwd.h"
#include "formats/text/document.h"
#include "query/metric.h"

namespace soroprof {

// "+1.25%", "new", or empty for no change.
std::string relative_change(std::uint64_t before, std::uint64_t after);
// "+1,204", or "0".
std::string absolute_change(std::uint64_t before, std::uint64_t after);
// "src/lib.rs:12"; for a line that only a baseline has, its place in its function.
std::string line_label(const CostRow& line);

// CPU, memory and fee, and the other resources that changed. `with_phases` splits the CPU.
Table totals_table(const Comparison& comparison, bool with_phases);
// The functions, lines and keys that changed: at most `most` of each, or with 0 all.
Document changed_rows(const Comparison& comparison, const Metric& metric, std::size_t most);

Json cost_json(const Cost& cost);
Json resources_json(const ResourceUse& resources);
Json cost_summary_json(const CostSummary& summary);
// Adds `delta`, `functions`, `lines`, `keys`, `comparable` and `warnings`.
void add_comparison_json(Json& report, const Comparison& comparison, const Metric& metric);

}  // namespace soroprof
