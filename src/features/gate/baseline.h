// The baseline file: sorted lines of tab-separated fields, to be committed and read in a diff.
// docs/optimising.md describes it. Every version that was ever released must stay readable.
#pragma once

#include "features/gate/gate.h"

namespace soroprof {

std::string baseline_to_text(const Baseline& baseline);
// Throws Malformed, with the line.
Baseline parse_baseline(const std::string& text);

}  // namespace soroprof
