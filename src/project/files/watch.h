// Waits for the files of a workload to change.
#pragma once

#include <functional>

#include "base/error.h"
#include "project/files/source_files.h"

namespace soroprof {

// Calls `run` now, and again whenever the files have changed, until the task is cancelled. An
// Error goes to `report`, unless it is from the first `list`.
[[noreturn]] void watch_files(const std::function<SourceFiles()>& list,
                              const std::function<void()>& run,
                              const std::function<void(const Error&)>& report);

}  // namespace soroprof
