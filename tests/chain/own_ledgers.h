// The ledgers that the tests make for themselves. support/data.h says what happens in each stream.
#pragma once

#include "base/files.h"

namespace soroprof::test {

// Writes streams/, with their settings.json and expected.tsv, and the example of examples/ledgers.
void make_ledgers(const Path& output);

}  // namespace soroprof::test
