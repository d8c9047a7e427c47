// Compares past calls with each other, or with what they would do on a new build.
#pragma once

#include "tools/compare/compare_calls.h"
#include "tools/compare/upgrade_replay.h"
#include "workload/what_if/past_request.h"

namespace soroprof {

struct CompareRequest : PastCallRequest {
  LibraryFrames library_frames = LibraryFrames::folded;
  std::vector<std::string> accepted;  // The names of unknowns.
};

// Compares two calls, or one call with and without the request's changes.
CallComparison compare_runs(const CompareRequest& request);

// Replays, on the request's builds, every call to `contract` in the request's ledgers.
UpgradeReplay replay_upgrade(const CompareRequest& request, const std::string& contract);

}  // namespace soroprof
