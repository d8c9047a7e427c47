// Profiles a transaction that has not been sent.
#pragma once

#include "engine/profiler/profiler.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

// `envelope` is the XDR of a host call, which may lack signatures, auth and resources.
ProfiledCall simulate(const Profiler& profiler, ByteView envelope, const LedgerView& view);

}  // namespace soroprof
