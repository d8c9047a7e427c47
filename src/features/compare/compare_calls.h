// Compares two runs of a call.
#pragma once

#include "engine/symbols/symbolize.h"
#include "features/compare/call_comparison.h"
#include "features/what_if/past_transaction.h"

namespace soroprof {

// A new build is given whatever footprint, resources and signatures it needs. A past call that
// failed for lack of those would then seem to have been mended by it, so this gives its own code
// the same. Nothing if the call compares fairly as it is.
std::optional<ProfiledCall> on_equal_terms(const Profiler& profiler, const PastTransaction& past,
                                           const ProfiledCall& after);

// Neither run may be incomplete.
CallComparison compare_calls(const ProfiledCall& before, const ProfiledCall& after,
                             LibraryFrames library_frames = LibraryFrames::folded);

}  // namespace soroprof
