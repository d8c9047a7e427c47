// A transaction that no ledger is known to hold, as `simulate` and `debug` are given it.
#pragma once

#include "engine/profiler/profiler.h"
#include "ledger/history/held_transaction.h"
#include "ledger/past/sources.h"

namespace soroprof {

// Each of these works on the snapshot in `sources`, or else on a server's next ledger.

// The timestamp and the overrides in `sources` are reported as a change.
ProfiledCall simulate_held(const Profiler& profiler, const Sources& sources,
                           const HeldTransaction& held);

struct Assembled {
  Bytes envelope;     // It is empty unless it passes as it is declared.
  ProfiledCall call;  // The simulation of that envelope, or else of what fails.
};
Assembled assemble_held(const Profiler& profiler, const Sources& sources,
                        const HeldTransaction& held);

// It is not run. A server is asked for the contracts' code only if the user names one.
ProfiledCall describe_held(const Sources& sources, const HeldTransaction& held);

}  // namespace soroprof
