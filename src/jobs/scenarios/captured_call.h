// Profiles a call from a test, with built Wasm in place of each contract that ran natively there.
#pragma once

#include "jobs/profiling/profiler.h"
#include "local/captures/capture.h"
#include "local/crates/crate_build.h"
#include "local/sandbox/world.h"

namespace soroprof {

// `options.state` is ignored. The notes say what stood in for what, and if the result is not the
// test's.
Trace profile_capture(const Profiler& profiler, const Capture& capture,
                      const std::vector<BuiltContract>& builds, WorldOptions options);

}  // namespace soroprof
