// Runs one call, and works only as deep as the answer needs.
#pragma once

#include "engine/profiler/profiler.h"
#include "workload/behaviour.h"

namespace soroprof {

// Each depth gives all that those before it give.
enum class Depth : std::uint8_t {
  totals,    // The result, the cost and the bill. This takes one run of the host, and no replay.
  coverage,  // Which instructions ran, and how much stack they used.
  tree,      // The cost of each function, source line and storage key.
  evidence,  // What advice needs, which takes further runs of the host.
};

struct RunOptions {
  Depth depth = Depth::tree;
  bool keeps_behaviour = false;  // It is read from the same run of the host as the costs are.
  ReplayOptions replay;

  [[nodiscard]] Detail detail() const { return keeps_behaviour ? Detail::values : replay.detail(); }
};

class CallResult {
 public:
  CallResult(ProfiledCall its_call, Depth its_depth)
      : call(std::move(its_call)), depth(its_depth) {}

  // It is made when it is first asked for. Before Depth::tree, its root has the whole cost.
  const Profile& profile();

  ProfiledCall call;
  Depth depth;
  std::optional<Behaviour> behaviour;  // If it was asked for.
  // The call was meant to succeed and did not, so it has done only a part of its work.
  bool fails_unasked = false;
  std::string difference;  // How the result differs from the one that a test saw, if it does.

 private:
  std::optional<Profile> profile_;
};

Profiler profiler_for(const RunOptions& options, SymbolFinder& symbols);

// If `outcome` already holds the host's outcome, the totals need no other run. It holds that
// afterwards. If there is a `recording` with the detail that is needed, nothing needs another run.
CallResult run_call(CallInput input, std::optional<Outcome>& outcome, const RunOptions& options,
                    SymbolFinder& symbols, std::optional<Recording> recording = {});

}  // namespace soroprof
