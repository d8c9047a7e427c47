// Profiles a call from a test, with built Wasm in place of each contract that ran natively there.
#pragma once

#include "engine/profiler/profiler.h"
#include "features/cargo/crate_build.h"
#include "features/tests/capture.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

// `options.state` is ignored. The notes say what stood in for what, and if the result is not the
// test's.
ProfiledCall profile_capture(const Profiler& profiler, const Capture& capture,
                             const std::vector<BuiltContract>& builds, LedgerOptions options);

}  // namespace soroprof
