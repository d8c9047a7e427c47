// What `compare` prints and draws. The fields of the JSON are documented, and must keep working.
#pragma once

#include "analysis/comparison.h"
#include "base/json_fwd.h"
#include "formats/changes/changes.h"
#include "query/metric.h"
#include "tools/compare/build_comparison.h"

namespace soroprof {

struct CompareView {
  const Metric* metric = cost_metrics.data();
  std::size_t rows = 10;  // Of each table; 0 for all.
};

// "Behaviour is the same: …", or how it differs.
Lines behaviour_sentences(const CallComparison& compared);

Document compare_report(const CallComparison& compared, const CompareView& view);
Json compare_json(const CallComparison& compared, const Metric& metric);

Document upgrade_replay_report(const UpgradeReplay& replay, const CompareView& view);
Json upgrade_replay_json(const UpgradeReplay& replay, const Metric& metric);

Document builds_report(const BuildComparison& made, const CompareView& view);
Json builds_json(const BuildComparison& made, const Metric& metric);
std::string builds_page(const BuildComparison& made, const Metric& metric);

// What a page says above its flamegraph.
struct PageFindings {
  Lines lines;  // The first is the verdict on behaviour.
  bool has_same_behaviour = false;
  std::vector<CodeResult> code;
};

// viewer/compare/types.d.ts has the shape of its data, which is no stored format.
std::string diff_page(const CallComparison& compared, const PageFindings& findings,
                      const Metric& metric);
std::string diff_page(const CallComparison& compared, const Metric& metric);
// Each stack with its cost before and after, as FlameGraph's difffolded.pl writes them.
std::string diff_folded(const CallComparison& compared, const Metric& metric);

}  // namespace soroprof
