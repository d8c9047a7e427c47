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

// The call must touch no archived entry, and only accounts may have signed it. If it has any auth,
// the recording needs Detail::values.
bool needs_all_it_declares(const Invocation& call, const Recording& recording);

// The keys that the run was not seen to use in the way that they are declared. Those that Wasm uses
// always leave a trace. Any recording will do.
std::vector<Bytes> keys_without_trace(const Invocation& call, const Recording& recording);

}  // namespace soroprof
