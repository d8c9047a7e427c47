// Erst's trace: a flat list of steps, some with a `gas_used`.
#pragma once

#include "base/json_fwd.h"
#include "model/profile.h"

namespace soroprof {

bool is_erst_trace(const Json& file);
// Throws Malformed.
RawProfile read_erst_trace(const Json& file);

}  // namespace soroprof
