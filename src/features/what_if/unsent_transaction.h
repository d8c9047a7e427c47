// Profiles a transaction that has not been sent.
#pragma once

#include "engine/profiler/profiler.h"
#include "state/ledger/moment.h"

namespace soroprof {

// `envelope` is the XDR of a host call, which may lack signatures, auth and resources.
Trace simulate(const Profiler& profiler, ByteView envelope, const Moment& moment);

}  // namespace soroprof
