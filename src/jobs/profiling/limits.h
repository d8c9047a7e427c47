// Each limit that can fail a transaction, with what the call used of it.
#pragma once

#include "host/recording.h"
#include "trace/trace.h"

namespace soroprof {

std::vector<Limit> limits_of(const Invocation& call, const Outcome& outcome, bool is_declared);
// For a call that could not be replayed: what its envelope and stellar-core's own metrics show.
std::vector<Limit> limits_from_chain(const Trace& trace);

// Code that is too large is left out: it fails its upload, and not a call to it.
const Limit* first_broken(const std::vector<Limit>& limits);

}  // namespace soroprof
