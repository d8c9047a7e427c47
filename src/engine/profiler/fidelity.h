// Holds what the host did against what the chain says it did.
#pragma once

#include <string>

#include "engine/host/recording.h"
#include "formats/trace/trace.h"

namespace soroprof {

// Empty when the figures and the result are the chain's, as far as the chain gives them.
std::string difference_from_chain(const Outcome& outcome, const ChainRecord& chain);
// The same, whatever they cost.
std::string difference_in_result(const Outcome& outcome, const ChainRecord& chain);
// Whether it differs, and some entry was never shown. Such a call has no profile.
bool lacks_entries(const Trace& trace, const Outcome& outcome);

// Whether stellar-core ended the operation while it loaded entries, before the host could run.
bool stopped_before_host(const ChainRecord& chain);

// Sets the fidelity and its cause. An incomplete profile is emptied: its tree is of another call.
void judge(Trace& trace, const Outcome& outcome);
// For a call that stopped before the host. `reason` is ours for that, or empty if we found none.
void judge_stopped_call(Trace& trace, const std::string& reason);

}  // namespace soroprof
