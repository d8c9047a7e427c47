// What `compare` prints and writes.
#pragma once

#include "base/json_fwd.h"
#include "features/compare/upgrade_replay.h"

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

}  // namespace soroprof
