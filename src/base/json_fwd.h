// The JSON type by name only, for headers: the whole library is slow to compile.
#pragma once

#include <nlohmann/json_fwd.hpp>

namespace soroprof {

// Keeps fields in the order in which they were written.
using Json = nlohmann::ordered_json;

}  // namespace soroprof
