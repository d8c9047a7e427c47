// Ledger entries as `stellar snapshot create` and the SDK's tests write them, in any of their
// layouts.
#pragma once

#include <map>

#include "base/files.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct Snapshot {
  LedgerInfo ledger;
  std::map<Bytes, LedgerEntry> entries;  // By key.
};

Snapshot read_snapshot(const Path& path);

}  // namespace soroprof
