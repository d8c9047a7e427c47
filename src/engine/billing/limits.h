// Each limit that can fail a transaction, with what the call used of it.
#pragma once

#include "engine/host/call_input.h"
#include "engine/host/recording.h"
#include "model/bill.h"

namespace soroprof {

// Settings and fees are signed, though none should be negative.
inline std::uint64_t non_negative(std::int64_t figure) {
  return figure < 0 ? 0 : static_cast<std::uint64_t>(figure);
}

std::vector<Limit> limits_of(const Invocation& call, const Outcome& outcome, bool is_declared);
// For a call that could not be replayed: what its envelope and stellar-core's own metrics show.
std::vector<Limit> limits_from_chain(const CallInput& input);

// Code that is too large is left out: it fails its upload, and not a call to it.
const Limit* first_broken(const std::vector<Limit>& limits);

}  // namespace soroprof
