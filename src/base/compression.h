// gzip and zstd, in memory.
#pragma once

#include "base/bytes.h"

namespace soroprof {

Bytes gzip(ByteView bytes);
// The level is from 1 to 19. A higher one is slower, and packs tighter.
Bytes zstd(ByteView bytes, int level = 3);
// Unpacks data that soroprof packed itself, so it sets no limit on the ratio. Throws Malformed.
Bytes unzstd(ByteView packed);

// Undoes gzip or zstd, and returns any other bytes unchanged. Throws Malformed.
Bytes decompressed(Bytes bytes);

}  // namespace soroprof
