// gzip and zstd, in memory.
#pragma once

#include "base/bytes.h"

namespace soroprof {

Bytes gzip(ByteView bytes);
Bytes zstd(ByteView bytes);
// For what soroprof packed itself, however much that shrank. Throws Malformed.
Bytes unzstd(ByteView packed);

// Undoes gzip or zstd, and returns any other bytes unchanged. Throws Malformed.
Bytes decompressed(Bytes bytes);

}  // namespace soroprof
