// Turns the log of a call into a call tree. Guest frames have only code offsets at this stage:
// engine/symbols gives them names and lines.
#pragma once

#include <cstdint>

#include "engine/host/recording.h"
#include "engine/replay/span_log.h"
#include "engine/wasm/call_paths.h"
#include "model/profile.h"
#include "model/symbol_table.h"

namespace soroprof {

struct ReplayOptions {
  std::uint64_t sample_rate = 1000;  // The timeline's finest step, in fuel.
  std::uint64_t max_fuel = 100'000'000;
  SpanOptions spans;             // Their values need a recording with Detail::values.
  wasm::PathLimits path_limits;  // Past these, the smallest paths are folded.

  // Whether to gather the evidence for advice too, which is slower.
  bool thorough = true;
  bool finds_causes = true;  // Whether to find why a call failed, which may take another run.

  [[nodiscard]] Detail detail() const { return spans.most > 0 ? Detail::values : Detail::costs; }
};

// It also fills in these fields of the profile's `run`: the cost, the limits, the divergence, and
// whether the replay was cut short or folded.
RawProfile replay(const Invocation& invocation, const Recording& recording,
                  const ReplayOptions& options = {}, const Symbols& symbols = {});

}  // namespace soroprof
