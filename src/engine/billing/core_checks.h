// What stellar-core checks around the host's run. Each gives its reason to fail the call, or else
// an empty string. A transaction's own signatures, sequence number and balance are not looked at.
#pragma once

#include <string>

#include "engine/host/recording.h"

namespace soroprof {

// When it is submitted: the declaration against the network's limits, and against its fee.
std::string check_declaration(const Invocation& invocation);
// As it loads the footprint, before the host runs.
std::string check_entries(const Invocation& invocation);
// Once the host has succeeded: what it wrote, its events and its rent.
std::string check_effects(const Invocation& invocation, const Outcome& outcome);

}  // namespace soroprof
