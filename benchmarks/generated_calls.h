// Calls each function of a contract that we know nothing of, with arguments made up from its spec.
#pragma once

#include <functional>
#include <string>

#include "engine/host/recording.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

// It must run the call, and return how that ended.
using CallRunner = std::function<Outcome(const Invocation&)>;

// Its constructor runs first, then any initialiser, and what succeeds is kept for the later calls.
// Throws Error if the host rejects the code, or the arguments of a function cannot be written.
void call_every_function(const LedgerView& view, const Bytes& wasm, const CallRunner& run);

}  // namespace soroprof
