// Kinds of library code for which advice knows a cheaper way. Their frames are kept when other
// library frames are folded away.
#pragma once

#include "model/frame.h"

namespace soroprof {

enum class Routine : std::uint8_t { none, wide_arithmetic, hash, big_number, curve };

// By its name, or by the crate that its file is in.
Routine routine_of(const Frame& frame);

}  // namespace soroprof
