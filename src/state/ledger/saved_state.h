// A moment as a ledger snapshot, so that a call on a live network can be repeated without one.
#pragma once

#include <set>

#include "base/files.h"
#include "state/ledger/moment.h"
#include "state/ledger/snapshot.h"

namespace soroprof {

// A key that the snapshot lacks has no entry.
Moment moment_in_snapshot(const Path& path, const SnapshotChoices& choices,
                          const std::optional<Path>& settings);

// Writes the entries under `keys` and the settings, in the layout of `stellar snapshot create`.
void save_state(const Path& path, const Moment& moment, std::set<Bytes> keys);

}  // namespace soroprof
