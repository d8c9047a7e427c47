// Gathers what advice and post-mortems rest on. It costs a few more runs of the host.
#pragma once

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/profile.h"

namespace soroprof {

// The profile must have its tree and its bill.
RawProfile with_evidence(RawProfile profile, const CallInput& input, const Recording& recording);

}  // namespace soroprof
