// The files that a user asks for. Writing one must not lose another that cannot be made again.
#pragma once

#include "base/files.h"

namespace soroprof {

// Writes it as write_file does. It throws an Error, and writes nothing, if the file that is there
// is an input of this run, is of a later version, or is another kind of file that people keep.
void write_output(const Path& path, ByteView bytes);

// Whether they name one file, by any links. It need not exist yet.
bool is_same_file(const Path& one, const Path& other);

}  // namespace soroprof
