// Finds, and perhaps applies, better build settings for a workload.
#pragma once

#include "tools/optimize/search.h"

namespace soroprof {

// The workload is not loaded yet.
Optimization optimize_builds(Workload& workload, const SearchOptions& options, bool applies);

}  // namespace soroprof
