// Replays every call of a run of tests, on all cores.
#pragma once

#include "tools/cost_table/cost_table.h"

namespace soroprof {

struct SuiteReplay {
  ReplayOptions options;
  LibraryFrames library_frames = LibraryFrames::folded;
  // It gets each set of identical calls, in order and on the caller's thread. Without it no call is
  // broken down, which is much quicker.
  std::function<void(const std::vector<NamedCall>&, ProfiledCall&, const Profile&,
                     const TableFigures&)>
      take;
};

CostTable replay_suite(const TestRun& run, const CallReplayer& replayer, const SuiteReplay& replay);

}  // namespace soroprof
