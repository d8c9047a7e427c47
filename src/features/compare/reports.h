// What `compare` prints and draws, and the tables that `bench` shares. docs/optimising.md
// describes the JSON, whose fields are a promise.
#pragma once

#include "base/json_fwd.h"
#include "features/compare/compare_calls.h"
#include "features/compare/comparison.h"
#include "features/compare/upgrade_replay.h"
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

struct CompareView {
  const Metric* metric = cost_metrics.data();
  std::size_t rows = 10;  // Of each table; 0 for all.
  bool markdown = false;
};

// "Behaviour is the same: …", or how it differs.
std::vector<std::string> behaviour_sentences(const CallComparison& compared);

std::string compare_text(const CallComparison& compared, const CompareView& view);
Json compare_json(const CallComparison& compared, const Metric& metric);

std::string upgrade_replay_text(const UpgradeReplay& replay, const CompareView& view);
Json upgrade_replay_json(const UpgradeReplay& replay, const Metric& metric);

// viewer/compare/types.d.ts has the shape of its data, which is no stored format.
std::string diff_page(const CallComparison& compared, const Metric& metric);
// Each stack with its cost before and after, as FlameGraph's difffolded.pl writes them.
std::string diff_folded(const CallComparison& compared, const Metric& metric);

}  // namespace soroprof
