// The calls of a large baseline, as a few bytes each. docs/files.md describes the bytes.
#pragma once

#include "formats/baseline/baseline.h"

namespace soroprof {

Bytes packed_calls(const Baseline& baseline);
// Adds them to a baseline that has no calls yet. Throws Malformed.
void unpack_calls(ByteView packed, Baseline& baseline);

}  // namespace soroprof
