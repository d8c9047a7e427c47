// What `compare` prints and writes.
#pragma once

#include "analysis/rehearsal.h"
#include "base/json_fwd.h"

namespace soroprof {

struct CompareView {
  const Measure* measure = measures.data();
  std::size_t rows = 10;  // Of each table; 0 for all.
  bool markdown = false;
};

// "Behaviour is the same: …", or how it differs.
std::vector<std::string> behaviour_sentences(const CallComparison& compared);

std::string compare_text(const CallComparison& compared, const CompareView& view);
Json compare_json(const CallComparison& compared, const Measure& measure);

std::string rehearsal_text(const Rehearsal& rehearsal, const CompareView& view);
Json rehearsal_json(const Rehearsal& rehearsal, const Measure& measure);

}  // namespace soroprof
