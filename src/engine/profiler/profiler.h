// The whole job for one call: record it, replay it, and say how far the result can be trusted.
#pragma once

#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "engine/symbols/symbolize.h"
#include "formats/trace/trace.h"
#include "state/history/past_call.h"

namespace soroprof {

class Profiler {
 public:
  // With no finder, Wasm functions keep their numbers.
  explicit Profiler(ReplayOptions options = {}, SymbolFinder* finder = nullptr)
      : options_(options), finder_(finder) {}

  [[nodiscard]] Trace past_call(PastCall call) const;
  // Runs the trace's invocation, keeping what the trace says of where that came from.
  [[nodiscard]] Trace run(Trace trace) const;
  [[nodiscard]] Trace finish(Trace trace, const Recording& recording) const;
  // What `finish` needs of a recording.
  [[nodiscard]] Detail detail() const { return options_.detail(); }

 private:
  ReplayOptions options_;
  SymbolFinder* finder_;
};

// What every report reads: the tree with its source names, and the fee laid out over it.
Profile named_profile(const Trace& trace, LibraryFrames library_frames = LibraryFrames::folded);

// Makes the trace's call one of another protocol. It must then be run again.
void move_to_protocol(Trace& trace, std::uint32_t protocol);

}  // namespace soroprof
