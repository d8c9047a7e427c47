// Bounds the size of a folder whose files can all be made again.
#pragma once

#include <cstdint>

#include "base/files.h"

namespace soroprof {

// Makes it the last file that `trim_folder` would remove. It does nothing if it cannot.
void mark_as_used(const Path& file);

// Removes the files that were used longest ago until the rest fit, and returns their size.
std::uint64_t trim_folder(const Path& folder, std::uint64_t max_bytes);

}  // namespace soroprof
