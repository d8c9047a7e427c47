// How a trace or a page, which gets passed on, names a file that the user gave.
#pragma once

#include <string>

#include "base/files.h"

namespace soroprof {

// Its path from the current folder if it is below that, and otherwise only its name. It is
// printable.
std::string shareable_path(const Path& file);

}  // namespace soroprof
