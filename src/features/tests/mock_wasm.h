// A contract that gives the answers that a native mock gave.
#pragma once

#include "features/tests/capture.h"

namespace soroprof {

// Given arguments that it has not seen, or those of a call that panicked, it traps.
Bytes mock_wasm(const std::vector<SeenCall>& calls, std::uint32_t protocol);

}  // namespace soroprof
