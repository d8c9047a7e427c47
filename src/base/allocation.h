// What the allocator tells the rest of the program.
#pragma once

#include <atomic>

namespace soroprof {

// Whether it has ever had no memory to give.
inline std::atomic<bool> allocation_failed;

}  // namespace soroprof
