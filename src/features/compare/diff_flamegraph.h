// The differential flamegraph: a standalone page, or stacks for other tools to draw.
#pragma once

#include "features/compare/call_comparison.h"
#include "query/metric.h"

namespace soroprof {

// viewer/compare/types.d.ts has the shape of its data, which is no stored format.
std::string diff_page(const CallComparison& compared, const Metric& metric);
// Each stack with its cost before and after, as FlameGraph's difffolded.pl writes them.
std::string diff_folded(const CallComparison& compared, const Metric& metric);

}  // namespace soroprof
