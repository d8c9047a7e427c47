// Requests about transactions: past ones, with or without a change, and ones not yet sent.
#pragma once

#include "base/bytes.h"
#include "engine/profiler/profiler.h"
#include "engine/symbols/symbolize.h"
#include "ledger/past/sources.h"
#include "ledger/rpc/live_network.h"
#include "tools/compare/compare_calls.h"
#include "tools/compare/upgrade_replay.h"

namespace soroprof {

// A transaction, by its hash or by a file: a trace, or see saved_transaction.h.
struct SavedOrPastCall {
  Bytes hash;
  Path trace;
};

struct NewBuild {
  std::string contract;  // As in Replacement, or an alias of stellar-cli's.
  Path file;
};

// The protocol and the settings in `sources` are changes too.
struct PastCallRequest {
  Sources sources;
  std::vector<SavedOrPastCall> calls;
  std::optional<std::uint32_t> ledger;  // That holds them, if they are older than a server's index.
  std::vector<NewBuild> builds;
  std::optional<std::uint32_t> state_at;
  // It is called if every call turns out to be a trace, for which no ledger is looked up.
  std::function<void()> on_traces_alone = [] {};

  // For a comparison.
  LibraryFrames library_frames = LibraryFrames::folded;
  std::vector<std::string> accepted;  // The names of unknowns.
};

// Of one call.
ProfiledCall debug_call(const PastCallRequest& request, const Task& task);

// Of two calls, or of one with and without the changes.
CallComparison compare_runs(const PastCallRequest& request, const Task& task);

// Replays every call to `contract` on the builds. They are in the ledger files, or else in the
// range of a lake's or a server's ledgers.
UpgradeReplay replay_upgrade(const PastCallRequest& request, const std::string& contract,
                             const Task& task);

// `envelope` is the XDR of a host call.
ProfiledCall simulate_transaction(const Sources& sources, ByteView envelope, const Task& task);

}  // namespace soroprof
