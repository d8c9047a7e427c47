// Gathers what advice and post-mortems rest on. It costs a few more runs of the host.
#pragma once

#include "engine/host/recording.h"
#include "formats/trace/trace.h"

namespace soroprof {

// The trace must have its tree and its bill.
void gather_evidence(Trace& trace, const Recording& recording);

}  // namespace soroprof
