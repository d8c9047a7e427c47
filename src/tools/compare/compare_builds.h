// Makes a workload's calls on its own builds and on new ones. Each side keeps its own state.
#pragma once

#include "tools/compare/upgrade_replay.h"
#include "workload/what_if/past_request.h"
#include "workload/workload.h"

namespace soroprof {

// The workload is not loaded yet. Throws an Error if no call runs one of the new builds.
UpgradeReplay compare_builds(Workload& workload, const std::vector<NewBuild>& builds);

}  // namespace soroprof
