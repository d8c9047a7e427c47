// Tries a call that the network has not applied, twice: as it is declared, and with whatever
// footprint, resources and signatures it needs.
#pragma once

#include <set>

#include "base/bytes.h"
#include "engine/host/call_input.h"
#include "engine/profiler/profiler.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

class EnvelopeChecker;

struct SimulationTerms {
  bool is_declared = true;  // Whether the invocation's footprint and resources are a declaration.
  bool may_sign = false;    // Whether auth that fails is replaced, to see what lies beyond it.
  // Profile it as it stands even if that fails, and not as it would have to be declared.
  bool keeps_declaration = false;
  std::set<Bytes> offered;  // The keys that it offers to restore.
  FindEntry find;           // For the keys that its footprint lacks.
  // Null for a call that the chain has taken, or that has no envelope.
  const EnvelopeChecker* unsent = nullptr;
};

// An entry for a footprint. What was guessed of it is added to `guessed`.
LedgerEntry footprint_entry(LedgerEntry found, bool writable, std::vector<Guess>& guessed);

// The entries must be as the call finds them, with its declared fee taken: see before_call.h. The
// footprint may hold entries that have expired. The result has its `simulation` filled in, and
// the invocation that is to be profiled.
CallInput simulate_call(CallInput input, const SimulationTerms& terms);

// What would change if it were sent within `horizon` ledgers. `input` is as simulate_call takes it,
// and `now` as that returns it.
Risks find_risks(const CallInput& input, SimulationTerms terms, const CallInput& now,
                 std::uint32_t horizon);

// `envelope` is the XDR of a host call, which may lack signatures, auth and resources.
ProfiledCall simulate(const Profiler& profiler, ByteView envelope, const LedgerView& view);

}  // namespace soroprof
