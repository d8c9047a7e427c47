// Whether two runs did the same, apart from what they cost.
#pragma once

#include "engine/profiler/profiler.h"
#include "features/compare/call_comparison.h"

namespace soroprof {

// Runs both again on the host, and compares whole values. Nothing if a trace lacks its call.
// Nonces and the hash of the code are no behaviour: any new build changes them.
std::optional<std::vector<BehaviourChange>> behaviour_changes(const ProfiledCall& before,
                                                              const ProfiledCall& after);

}  // namespace soroprof
