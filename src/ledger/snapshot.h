// Ledger entries as `stellar snapshot create` and the SDK's tests write them, in any of their
// layouts.
#pragma once

#include <map>
#include <optional>

#include "base/files.h"
#include "host/invocation.h"

namespace soroprof {

struct StoredEntry {
  Bytes entry;
  std::optional<std::uint32_t> live_until;
};

struct Snapshot {
  LedgerInfo ledger;
  std::map<Bytes, StoredEntry> entries;  // By key.
};

Snapshot read_snapshot(const Path& path);

}  // namespace soroprof
