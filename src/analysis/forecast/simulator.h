// Lets a period of calls pass on a deployment. docs/architecture.md explains the method.
//
// While a stream's calls are all alike, they are counted and not made. Time passes in windows, and
// each stream's last call in a window is made on the host, on the state that the counted ones would
// have left. If it is not like them, the window is undone and halved, until the very call at which
// things changed is made.
#pragma once

#include "analysis/forecast/aging_ledger.h"
#include "analysis/forecast/tally.h"

namespace soroprof {

struct SimulatedPeriod {
  AgingLedger ledger;
  Tally tally;
  std::set<Bytes> written;  // The persistent keys that the calls on the host wrote.
  Diagnostics notes;
  std::uint64_t calls_made = 0;  // On the host, with those that were undone.
};

// With `makes_every_call`, none is only counted.
SimulatedPeriod simulate_period(const AgingLedger& start, std::vector<Stream> streams,
                                std::uint64_t days, Receipts& receipts, bool makes_every_call);

}  // namespace soroprof
