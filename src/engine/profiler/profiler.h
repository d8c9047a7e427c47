// One call in, one profile out: CallInput → Execution → RawProfile → Profile. No stage changes the
// one before it.
#pragma once

#include "engine/host/call_input.h"
#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/symbols/symbolize.h"

namespace soroprof {

// What a trace file holds: all that is needed to report on a call, or to run it again.
struct ProfiledCall {
  std::optional<CallInput> input;  // Erst's traces do not hold the call itself.
  RawProfile profile;

  [[nodiscard]] const Symbols& symbols() const;
};

class Profiler {
 public:
  // With no finder, Wasm functions keep their numbers.
  explicit Profiler(ReplayOptions options = {}, SymbolFinder* finder = nullptr)
      : options_(options), finder_(finder) {}

  [[nodiscard]] Execution execute(const Invocation& invocation) const {
    return {record(invocation, options_.detail())};
  }
  [[nodiscard]] ProfiledCall profile(CallInput input, const Execution& execution) const;
  [[nodiscard]] ProfiledCall profile(CallInput input) const;
  // Throws an Error if it has no input.
  [[nodiscard]] ProfiledCall profile_again(ProfiledCall saved) const;

 private:
  ReplayOptions options_;
  SymbolFinder* finder_;
};

// What a profile of that run would say of it as a whole. This needs no replay, and so is quicker.
struct CallTotals {
  Status status{};
  std::string result;
  Cost cost;
  Bill bill;
};
CallTotals totals_of(const CallInput& input, const Outcome& outcome);

// The last stage, which is what reports read.
Profile profile_of(const RawProfile& raw, const Symbols& symbols,
                   LibraryFrames library_frames = LibraryFrames::folded);
inline Profile profile_of(const ProfiledCall& call,
                          LibraryFrames library_frames = LibraryFrames::folded) {
  return profile_of(call.profile, call.symbols(), library_frames);
}

// For what is learnt of a call only once it has been profiled.
ProfiledCall with_note(ProfiledCall call, const Diagnostic& note);
// An incomplete profile, for a call whose tree cannot be made or trusted.
ProfiledCall without_tree(ProfiledCall call, const std::string& cause);

// Throws an Error that names what is missing, if the run is incomplete.
void require_tree(const RunInfo& run);

}  // namespace soroprof
