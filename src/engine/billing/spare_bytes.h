// How much of a value's XDR a contract could do without. The values are ScVals as JSON, or hold
// some.
#pragma once

#include <cstdint>

#include "base/json_fwd.h"

namespace soroprof {

// The names of structs' fields, which a tuple struct does not store.
std::uint64_t field_name_bytes(const Json& value);
// What long bytes and strings take beyond a hash of them.
std::uint64_t blob_bytes(const Json& value);

}  // namespace soroprof
