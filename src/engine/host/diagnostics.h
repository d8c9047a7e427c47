// The host's own words for why a call failed.
#pragma once

#include <string>

#include "engine/host/recording.h"

namespace soroprof {

// The error, and what the host said when it first met it. Safe to print.
std::string explain_failure(const Outcome& outcome);

}  // namespace soroprof
