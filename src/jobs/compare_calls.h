// Compares two runs of a call.
#pragma once

#include "analysis/call_comparison.h"
#include "symbols/symbolize.h"
#include "trace/trace.h"

namespace soroprof {

// Neither run may be incomplete.
CallComparison compare_calls(const Trace& before, const Trace& after,
                             LibraryFrames library_frames = LibraryFrames::folded);

}  // namespace soroprof
