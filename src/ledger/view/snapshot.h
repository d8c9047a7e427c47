// Ledger entries as `stellar snapshot create` and the SDK's tests write them, in any of their
// layouts, or as a server gives them in its reply to getLedgerEntries.
#pragma once

#include <map>

#include "base/files.h"
#include "base/json_fwd.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct Snapshot {
  LedgerInfo ledger;  // A server's reply gives only the number, and so has no network's ID.
  std::map<Bytes, LedgerEntry> entries;  // By key.
};

Snapshot read_snapshot(const Path& path);
// The same, but a snapshot need not say what ledger it is of.
std::map<Bytes, LedgerEntry> read_entries(const Path& path);

// One of the `entries` of a reply to getLedgerEntries. Throws Malformed or Json::exception.
LedgerEntry entry_in_reply(const Json& item);

}  // namespace soroprof
