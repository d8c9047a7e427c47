// gzip and zstd, in memory.
#pragma once

#include "base/bytes.h"

namespace soroprof {

Bytes gzip(ByteView bytes);
Bytes zstd(ByteView bytes);
// Unpacks data that soroprof packed itself, so it sets no limit on the ratio. Throws Malformed.
Bytes unzstd(ByteView packed);

// Undoes gzip or zstd, and returns any other bytes unchanged. Throws Malformed.
Bytes decompressed(Bytes bytes);

}  // namespace soroprof
