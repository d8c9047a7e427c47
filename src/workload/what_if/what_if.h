// Replays a past call with something changed: its code, ledger, time, entries, host or prices.
#pragma once

#include <optional>
#include <vector>

#include "ledger/past/past_transaction.h"
#include "workload/what_if/code_swap.h"

namespace soroprof {

struct WhatIf {
  std::vector<Replacement> code;
  std::optional<std::uint32_t> state_at;  // Run it on the state that this ledger left.
  std::optional<std::uint32_t> protocol;
  std::optional<Path> settings;  // A ConfigUpgradeSet as JSON, over the call's own settings.
  std::optional<Path> state;     // A snapshot with entries that a trace does not hold.
  std::optional<std::uint64_t> timestamp;
  std::optional<Path> overrides;

  [[nodiscard]] bool empty() const {
    return code.empty() && !state_at && !protocol && !settings && !timestamp && !overrides;
  }
};

// The result's `run.simulation` has the verdicts. Returns nothing if `changes` change nothing. With
// new code the profile is of the call as it would have to be declared and signed, unless it passes
// as it is; otherwise it keeps its declaration.
std::optional<ProfiledCall> what_if(const Profiler& profiler, const PastTransaction& past,
                                    const WhatIf& changes);

// For a call that used a key outside its footprint: runs it on the state of earlier ledgers, and if
// it passes there, adds to its cause which entry another call then wrote.
void find_earlier_write(PastTransaction& past);

}  // namespace soroprof
