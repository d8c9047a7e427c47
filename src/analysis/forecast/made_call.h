// The calls of a forecast, and one of them that was made on the host.
#pragma once

#include <map>
#include <set>

#include "engine/host/chain_record.h"
#include "engine/host/recording.h"
#include "model/diagnostic.h"
#include "model/rate.h"

namespace soroprof {

// Calls of one kind, evenly spaced. Those of new users are a stream of their own.
struct Stream {
  std::size_t call = 0;  // Its index in the workload.
  std::size_t row = 0;   // What its fees are counted under.
  Rate rate;
  bool has_new_users = false;
  std::uint64_t cycle = 1;  // Calls that are this many apart should do the same.
};

struct MadeCall {
  std::uint64_t number = 0;  // In its stream, from 1.
  std::string payer;
  Invocation invocation;
  Outcome outcome;
  std::string refusal;  // Why stellar-core would fail it, although the host did not.
  Diagnostics notes;
  std::map<Bytes, std::uint32_t>
      restored;              // The last ledger that each such entry had been live in.
  std::set<Bytes> refilled;  // The callers' balances that it lowered, which were then put back.

  [[nodiscard]] bool passes() const { return outcome.succeeded() && refusal.empty(); }
  // Null if it has none for that key.
  [[nodiscard]] const EntryChange* change_of(const Bytes& key) const {
    const auto found = std::ranges::find(outcome.changes, key, &EntryChange::key);
    return found == outcome.changes.end() ? nullptr : &*found;
  }
};

}  // namespace soroprof
