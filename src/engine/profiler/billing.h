// Works out a call's limits, its fee, and what each key and event paid of that.
#pragma once

#include "engine/host/recording.h"
#include "formats/trace/trace.h"

namespace soroprof {

// `outcome` is null where the host's run is not known. The run's status and fidelity must be set.
// A local call that passes one of the network's limits is marked as failed, as it would be there.
void add_bill(Trace& trace, const Outcome* outcome);

// A local call has no envelope, so it is taken to declare exactly what it uses.
Declared declaration_for(const Trace& trace, const Invocation& invocation, const Outcome& outcome);

}  // namespace soroprof
