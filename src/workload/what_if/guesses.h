// Which of the entries that no source showed a changed call rests on.
#pragma once

#include "engine/profiler/profiler.h"
#include "model/verdict.h"

namespace soroprof {

// Marks the guesses that the chain's figures bear out. It is for a call that is about to be
// changed, after which there are no figures to ask. `run` is how that call ran.
void confirm_guesses(CallInput& input, const RunInfo& run);

// Marks the guesses that the changed call does not depend on, and lists the others in its
// simulation.
void weigh_guesses(CallInput& input);

Unknown unknown_of(const Guess& guess);
// Why a changed call may have done something else on the network. An unchanged one has none.
Unknowns unknowns_of(const ProfiledCall& call);

// What an unknown calls a call by: its function, or what else its transaction asks for.
std::string subject_of(const Invocation& invocation);

}  // namespace soroprof
