// Finds the calls that asked again what an earlier one had asked, and got the same answer.
#pragma once

#include "engine/host/host_info.h"
#include "engine/host/recording.h"
#include "model/evidence.h"

namespace soroprof {

// It looks at calls to contracts, if the recording has their values, and at host functions that
// only compute or read the ledger's header. The calls inside a repeated call are not counted again.
std::vector<Repeat> find_repeats(const Recording& recording, const HostInfo& host);

}  // namespace soroprof
