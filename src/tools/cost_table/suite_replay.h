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

// Calls whose replays are the same, or one call that could not be made.
struct SameCalls {
  std::vector<NamedCall> calls;
  TestReplay replay;
  std::string refusal;
};

// Makes the calls of each test in order. It skips those that have no Wasm or asset to call.
std::vector<SameCalls> make_calls(const std::vector<NamedCall>& calls, const CallReplayer& replayer);
// Makes one call, after those before it in its test.
TestReplay make_call(const NamedCall& call, const CallReplayer& replayer);

CostTable replay_suite(const TestRun& run, const CallReplayer& replayer, const SuiteReplay& replay);

}  // namespace soroprof
