// What a trace does not store but implies: its calls in order, and the storage before them.
#pragma once

#include "engine/profiler/profiler.h"
#include "engine/replay/span_log.h"
#include "query/single_calls.h"

namespace soroprof {

// Runs the call again for its spans, unless it has them or cannot be run. The saved figures stay
// as they are: if the new run does not give the same tree, its spans are dropped, with a note.
ProfiledCall with_spans(ProfiledCall trace, SpanOptions options);

StoredValues stored_values(const ProfiledCall& trace);

}  // namespace soroprof
