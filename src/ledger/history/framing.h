// The ways in which LedgerCloseMeta values are packed into a file.
#pragma once

#include <functional>

#include "base/bytes.h"

namespace soroprof {

// Undoes gzip, zstd and base64, in any order. Throws Malformed.
Bytes unpacked(Bytes file);

// Whether unpacked bytes start as ledgers do, even if they then break off.
bool looks_like_ledgers(ByteView bytes);

// Bare, record-marked, or in one of Galexie's batches. `read` returns the size of the ledger at the
// start of `record`. Throws Malformed.
void for_each_ledger(ByteView bytes,
                     const std::function<std::size_t(std::size_t offset, ByteView record)>& read);

}  // namespace soroprof
