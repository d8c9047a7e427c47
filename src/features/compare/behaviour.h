// Whether two runs did the same, apart from what they cost.
#pragma once

#include "features/compare/call_comparison.h"
#include "formats/trace/trace.h"

namespace soroprof {

// Runs both again on the host, and compares whole values. Nothing if a trace lacks its call.
// Nonces and the hash of the code are no behaviour: any new build changes them.
std::optional<std::vector<BehaviourChange>> behaviour_changes(const Trace& before,
                                                              const Trace& after);

}  // namespace soroprof
