// Each limit that can fail a transaction, with what the call used of it.
#pragma once

#include <string>

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/bill.h"

namespace soroprof {

std::vector<Limit> limits_of(const Invocation& call, const Outcome& outcome, bool is_declared);
// For a call that could not be replayed: what its envelope and stellar-core's own metrics show.
std::vector<Limit> limits_from_chain(const CallInput& input);

// The most that can be uploaded, which is a little under the network's limit on a code entry.
std::uint64_t max_wasm_bytes(const Settings& settings);

// Null if the call is within all of its limits.
const Limit* first_broken(const std::vector<Limit>& limits);

// What stellar-core checks around the host's run. Each gives its reason to fail the call, or else
// an empty string.

// When it is submitted: the declaration against the network's limits, and against its fee.
std::string check_declaration(const Invocation& invocation);
// As it loads the footprint, before the host runs.
std::string check_entries(const Invocation& invocation);
// Once the host has succeeded: what it wrote, its events and its rent.
std::string check_effects(const Invocation& invocation, const Outcome& outcome);

}  // namespace soroprof
