// What changed between two runs, as tables and as JSON.
#pragma once

#include "analysis/comparison.h"
#include "base/json_fwd.h"
#include "formats/text/report_writer.h"
#include "query/metric.h"

namespace soroprof {

// "+1.25%", "new", or empty for no change.
std::string relative_change(std::uint64_t before, std::uint64_t after);
// "+1,204", or "0".
std::string absolute_change(std::uint64_t before, std::uint64_t after);
// "bytes written" for write_bytes.
std::string resource_label(const std::string& name);
// "src/lib.rs:12"; for a line that only a baseline has, its place in its function.
std::string line_label(const CostRow& line);

// The measures, and the other resources that changed. `with_phases` splits the CPU.
void add_totals(ReportWriter& writer, const Comparison& comparison, bool with_phases);
// The functions, lines and keys that changed: at most `most` of each, or with 0 all.
void add_changed_rows(ReportWriter& writer, const Comparison& comparison, const Metric& metric,
                      std::size_t most);

Json cost_json(const Cost& cost);
Json cost_summary_json(const CostSummary& summary);
// The rows that changed, the largest change in `measure` first.
Json changes_json(const RowChanges& rows, const Metric& metric);
// Adds `delta`, `functions`, `lines`, `keys`, `comparable` and `warnings`.
void add_comparison_json(Json& report, const Comparison& comparison, const Metric& metric);

}  // namespace soroprof
