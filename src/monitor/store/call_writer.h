// Puts calls into the store, each at most once.
#pragma once

#include <vector>

#include "monitor/store/database.h"
#include "monitor/store/stored_call.h"

namespace soroprof {

inline constexpr std::uint64_t default_most_traces = 3000;

struct WrittenCall {
  const StoredCall* call = nullptr;
  StoredId id = 0;
  StoredId series = 0;
};

// Must run in a write transaction. A call that is there already is left as it is, unless it was
// not replayed then and is now. Returns the calls that it wrote.
// It keeps at most `most_traces` of each sort: examples, failures and calls near a limit.
std::vector<WrittenCall> write_calls(Database& database, const std::vector<StoredCall>& calls,
                                     std::uint64_t most_traces = default_most_traces);

// Whether that call is stored with a tree, so that it need not be replayed.
bool has_tree_of(Database& database, ByteView hash, StoredId fingerprint);

// Removes the oldest traces of each sort that has more than `most_traces`. It needs a write
// transaction.
void drop_surplus_traces(Database& database, std::uint64_t most_traces);

}  // namespace soroprof
