// Puts calls into the store, each at most once.
#pragma once

#include <vector>

#include "monitor/store/database.h"
#include "monitor/store/stored_call.h"

namespace soroprof {

inline constexpr std::uint64_t default_most_traces = 3000;

// Must run in a write transaction. A call that is there already is left as it is, unless it was
// not replayed then and is now. Returns the calls that it wrote.
// It keeps at most `most_traces` of each sort: examples, failures and calls near a limit.
std::vector<const StoredCall*> write_calls(Database& database, const std::vector<StoredCall>& calls,
                                           std::uint64_t most_traces = default_most_traces);

// Whether replaying that call again would add nothing.
bool has_tree_of(Database& database, ByteView hash, StoredId fingerprint);

// Removes the calls that closed more than `days` whole days before the day of the latest, with all
// that only they used. Returns how many.
std::uint64_t remove_old_calls(Database& database, std::uint64_t days);

}  // namespace soroprof
