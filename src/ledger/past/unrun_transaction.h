// What can be said of a transaction without running it, from its envelope, result and diagnostics.
#pragma once

#include "engine/profiler/profiler.h"
#include "ledger/history/held_transaction.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

// The result is incomplete, and has no input. `view` may be null. Its code names contracts' errors.
ProfiledCall describe_unrun(const HeldTransaction& held, const LedgerView* view);

}  // namespace soroprof
