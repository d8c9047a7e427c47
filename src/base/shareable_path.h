// How a trace or a page, which gets passed on, names a file that the user gave.
#pragma once

#include <string>

#include "base/files.h"

namespace soroprof {

// Returns its path from the current folder if it is below that, and otherwise only its name, so
// that the user's folders stay private. The result is printable.
std::string shareable_path(const Path& file);

}  // namespace soroprof
