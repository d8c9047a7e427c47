// Requests that wait for a workload's files to change.
#pragma once

#include "api/local_calls.h"
#include "project/files/source_files.h"

namespace soroprof {

// Both throw an Error if the scenario or a manifest cannot be read.
SourceFiles files_behind(const ScenarioRequest& request);
SourceFiles files_of_workspace(const Path& workspace);

// Calls `run` now, and again whenever the files have changed, until the task is cancelled. An
// Error goes to `report`, unless it is from the first `list`.
[[noreturn]] void watch_files(const std::function<SourceFiles()>& list,
                              const std::function<void()>& run,
                              const std::function<void(const Error&)>& report, const Task& task);

}  // namespace soroprof
