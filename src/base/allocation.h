// What the allocator tells the rest of the program.
#pragma once

#include <csignal>

namespace soroprof {

// Whether an allocation has ever failed. A signal handler reads it.
inline volatile std::sig_atomic_t allocation_failed = 0;

}  // namespace soroprof
