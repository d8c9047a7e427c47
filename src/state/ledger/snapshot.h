// Ledger entries as `stellar snapshot create` and the SDK's tests write them, in any of their
// layouts.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct StoredEntry {
  Bytes entry;
  std::optional<std::uint32_t> live_until;  // Empty if it has no TTL, or that is not known.
  // As in FootprintEntry.
  bool auth_stands_in = false;
  bool ttl_assumed = false;
};

struct Snapshot {
  LedgerInfo ledger;
  std::map<Bytes, StoredEntry> entries;  // By key.
};

Snapshot read_snapshot(const Path& path);

// What the user has set, in place of what a snapshot says or leaves out.
struct SnapshotChoices {
  std::optional<std::uint32_t> protocol;
  std::optional<std::uint64_t> timestamp;
  std::optional<std::uint32_t> assumed_ttl;
};

// What a report must say of a call that ran on `protocol`, from a snapshot of the ledger `own`.
std::vector<std::string> snapshot_notes(const LedgerInfo& own, std::uint32_t protocol,
                                        const SnapshotChoices& choices);

}  // namespace soroprof
