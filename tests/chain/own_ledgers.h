// The ledgers that the tests make for themselves. support/data.h says what happens in each stream.
#pragma once

#include "base/files.h"

namespace soroprof::test {

// Writes streams/, with their settings.json and expected.tsv, and the example of examples/ledgers.
void make_ledgers(const Path& output);
// For a benchmark: that many ledgers, in which every call writes a new key.
void make_chain(std::uint32_t ledgers, const Path& file);

}  // namespace soroprof::test
