// Where soroprof keeps its own files.
#pragma once

#include "base/files.h"

namespace soroprof {

// For files that can be fetched or built again. If HOME is not set, this is a temporary folder that
// is removed when the program ends.
Path cache_folder();
// Makes a folder of the cache. If that cannot be written, it warns and gives a temporary one.
Path writable_cache(const Path& name);

// For files that cannot be made again, which are the symbol store's.
Path data_folder();

}  // namespace soroprof
