// A contract to run in place of a test's native mock: it gives the answers that the mock gave.
#pragma once

#include <map>

#include "features/tests/capture.h"

namespace soroprof {

// `parameters` has a count for each function in `calls`. Given arguments that it has not seen, or
// those of a call that failed, it traps.
Bytes mock_wasm(const std::vector<SeenCall>& calls,
                const std::map<std::string, std::size_t>& parameters, std::uint32_t protocol);

}  // namespace soroprof
