// The host's own words for why a call failed.
#pragma once

#include <string>

#include "engine/host/recording.h"

namespace soroprof {

// The error, and what the host said when it first met it. Safe to print.
std::string explain_failure(const Outcome& outcome);

// Whether any frame met an auth error, though its caller may have turned that into one of its own.
bool met_auth_error(const Outcome& outcome);

}  // namespace soroprof
