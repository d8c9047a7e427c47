// The files that a user asks for. Writing one must not lose another that cannot be made again.
#pragma once

#include "base/files.h"

namespace soroprof {

// Writes it as write_file does. It throws an Error instead if that would replace an input of this
// run, a later version of the same format, or another kind of file that people keep.
void write_output(const Path& path, ByteView bytes);

// Whether they name one file, by any links. It need not exist yet.
bool is_same_file(const Path& one, const Path& other);

}  // namespace soroprof
