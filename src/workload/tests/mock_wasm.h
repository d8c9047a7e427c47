// A contract that gives the answers that a native mock gave.
#pragma once

#include "workload/tests/capture.h"

namespace soroprof {

// It raises each contract error that the mock raised. Given arguments that it has not seen, or
// those of a call that failed in another way, it traps.
Bytes mock_wasm(const std::vector<NativeCall>& calls, std::uint32_t protocol);

}  // namespace soroprof
