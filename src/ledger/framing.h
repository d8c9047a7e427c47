// The ways in which LedgerCloseMeta values are packed into a file.
#pragma once

#include <functional>

#include "ledger/ledger.h"

namespace soroprof {

// Undoes gzip, zstd and base64, in any order. Throws Malformed.
Bytes unpacked(Bytes file);

// Whether unpacked bytes start as ledgers do, even if they then break off.
bool looks_like_ledgers(ByteView bytes);

// Bare, record-marked, or in one of Galexie's batches. Throws Malformed.
void for_each_ledger(ByteView bytes,
                     const std::function<void(std::size_t offset, const LedgerSummary&)>& visit);

}  // namespace soroprof
