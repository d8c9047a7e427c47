// Makes a workload's calls on its own builds and on others: newer files, or those of a revision.
#pragma once

#include "analysis/gate/scoped_limits.h"
#include "tools/compare/build_comparison.h"
#include "workload/what_if/past_request.h"

namespace soroprof {

// It has either files or a revision.
struct BuildsRequest {
  std::vector<NewBuild> files;
  std::optional<std::string> revision;
  bool checks_behaviour = false;
  CostGate cost;
  bool needs_paths = false;  // Even if no Wasm has changed.
};

// The workload is not loaded yet. Throws an Error if no call runs one of the files.
BuildComparison compare_builds(Workload& workload, const BuildsRequest& request);

}  // namespace soroprof
