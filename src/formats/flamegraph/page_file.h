// Pages as files.
#pragma once

#include "base/files.h"

namespace soroprof {

// A page that `refreshes` reloads itself when it is written again. For that it has a small file
// beside it, with .version.js after its own name.
void write_page(const Path& file, std::string page, bool refreshes);

}  // namespace soroprof
