// Costs by source line.
#pragma once

#include <vector>

#include "query/metric.h"

namespace soroprof {

struct LineCost {
  SourceLine at;
  FrameId function{};
  std::uint64_t guest = 0;  // Its own code, and the library code that it runs.
  std::uint64_t host = 0;   // The host calls that it makes, directly or through a library.
  std::uint64_t total = 0;  // With the author's functions and the contracts that it calls.

  [[nodiscard]] std::uint64_t own() const { return guest + host; }
};

// For each node, the node of the line that its own cost is charged to: the nearest one of the
// author's in the same contract call, else the nearest library line. The root stands for none.
std::vector<NodeId> charged_lines(const CallTree& tree);

// The costliest by `own` first.
std::vector<LineCost> line_costs(const ProfileData& profile, const Metric& metric);

// Of the guest's billed fuel, how much is charged to a source line.
std::uint64_t fuel_with_lines(const ProfileData& profile);

}  // namespace soroprof
