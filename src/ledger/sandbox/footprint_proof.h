// Decides from a run on the enforcing host whether a guessed footprint and auth are exactly those
// that the recording host would have found.
//
// That the run succeeds shows that nothing is missing. It does not show that nothing is spare, and
// a key that is never used, a writable key that is only read and an auth entry that nobody asks for
// all add to the cost. So each of them needs evidence from the run. The host uses some entries
// without a trace in the log, as when an asset contract reads a trustline. The evidence for such a
// key is a second run, which fails without it.
#pragma once

#include "engine/host/recording.h"

namespace soroprof {

// Runs the call, and returns its recording if it needed all that it declares. It must touch no
// archived entry, and the auth of any contract that has signed it must be mocked.
std::optional<Recording> run_if_all_is_needed(const Invocation& call, Detail least = Detail::costs);

}  // namespace soroprof
