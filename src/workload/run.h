// Runs one call, and works only as deep as the answer needs.
#pragma once

#include "engine/profiler/profiler.h"

namespace soroprof {

// Each depth gives all that those before it give.
enum class Depth : std::uint8_t {
  totals,    // The result, the cost and the bill. This takes one run of the host, and no replay.
  coverage,  // Which instructions ran, and how much stack they used.
  tree,      // The cost of each function, source line and storage key.
  evidence,  // What advice needs, which takes further runs of the host.
};

class CallResult {
 public:
  CallResult(ProfiledCall its_call, Depth its_depth)
      : call(std::move(its_call)), depth(its_depth) {}

  // It is made when it is first asked for. Before Depth::tree, its root has the whole cost.
  const Profile& profile();

  ProfiledCall call;
  Depth depth;
  // The call was meant to succeed and did not, so it has done only a part of its work.
  bool fails_unasked = false;
  std::string difference;  // How the result differs from the one that a test saw, if it does.

 private:
  std::optional<Profile> profile_;
};

Profiler profiler_at(Depth depth, ReplayOptions options, SymbolFinder& symbols);

// If `outcome` already holds the host's outcome, the totals need no other run. It holds that
// afterwards.
CallResult run_call(CallInput input, std::optional<Outcome>& outcome, Depth depth,
                    const ReplayOptions& options, SymbolFinder& symbols);

}  // namespace soroprof
