// What `compare` prints and draws. docs/optimising.md describes the JSON, whose fields are a
// promise.
#pragma once

#include "analysis/comparison.h"
#include "base/json_fwd.h"
#include "formats/changes/changes.h"
#include "query/metric.h"
#include "tools/compare/compare_calls.h"
#include "tools/compare/upgrade_replay.h"

namespace soroprof {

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
