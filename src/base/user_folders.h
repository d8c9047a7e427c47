// Where soroprof keeps its own files.
#pragma once

#include "base/files.h"

namespace soroprof {

// For what it can fetch or build again. With no home, the folder lasts only as long as the program.
Path cache_folder();
// Makes a folder of the cache. If that cannot be written, it warns and gives a temporary one.
Path writable_cache(const Path& name);

// For what it cannot make again: the symbol store.
Path data_folder();

}  // namespace soroprof
