// From code offsets to functions, inlined frames and lines.
#pragma once

#include "model/profile.h"
#include "model/symbol_table.h"

namespace soroprof {

enum class LibraryFrames : std::uint8_t {
  folded,  // Consecutive library frames become one, so that the author's code stands out.
  all,
};

// It moves costs between frames, and never changes their sum. It also makes the labels of source
// files, but no others.
Profile symbolize(const RawProfile& replayed, const Symbols& symbols,
                  LibraryFrames library_frames = LibraryFrames::folded);

}  // namespace soroprof
