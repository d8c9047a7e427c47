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

// Which of its two runs is profiled.
enum class Profiled : std::uint8_t {
  as_it_passes,  // As it is declared, unless it gains by another declaration.
  as_declared,
  as_suggested,
};

struct SimulationTerms {
  bool is_declared = true;  // Whether the invocation's footprint and resources are a declaration.
  bool may_sign = false;    // Whether auth that fails is replaced, to see what lies beyond it.
  Profiled profiled = Profiled::as_it_passes;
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

// The part of those that comes from the ledger's number and time. `call` passes, in `recording`.
Risks clock_risks(const CallInput& input, const FindEntry& find, const Invocation& call,
                  const Recording& recording, std::uint32_t horizon);

// `envelope` is the XDR of a host call, which may lack signatures, auth and resources.
CallInput simulate_envelope(ByteView envelope, const LedgerView& view,
                            Profiled profiled = Profiled::as_it_passes);
inline ProfiledCall simulate(const Profiler& profiler, ByteView envelope, const LedgerView& view) {
  return profiler.profile(simulate_envelope(envelope, view));
}

// The envelope with the footprint, resources and fee that are suggested for it, and with no
// signatures. It is empty if the call cannot pass. Throws an Error if it needs more than that.
Bytes assemble(ByteView envelope, const LedgerView& view);

}  // namespace soroprof
