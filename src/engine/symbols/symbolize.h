// From code offsets to functions, inlined frames and lines.
#pragma once

#include "model/profile.h"
#include "model/symbol_table.h"

namespace soroprof {

enum class LibraryFrames : std::uint8_t {
  folded,  // A run of them becomes its first, so that the author's code stands out.
  all,
};

// Moves costs between frames and never changes their sum. Of the labels, it makes those of files.
Profile symbolize(const RawProfile& replayed, const Symbols& symbols,
                  LibraryFrames library_frames = LibraryFrames::folded);

}  // namespace soroprof
