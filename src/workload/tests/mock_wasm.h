// A contract that gives the answers that a native mock gave.
#pragma once

#include "workload/tests/capture.h"

namespace soroprof {

// What it does with arguments that it has not seen, or those of a call that failed in another way
// than with a contract's error. The last answer is the last that was no error.
enum class UnseenArguments : std::uint8_t { trap, last_answer };

// It raises each contract error that the mock raised.
Bytes mock_wasm(const std::vector<NativeCall>& calls, std::uint32_t protocol,
                UnseenArguments unseen = UnseenArguments::trap);

}  // namespace soroprof
