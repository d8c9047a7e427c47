// The call in the order in which it ran, with metered CPU as the axis.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/call_tree.h"

namespace soroprof {

struct Position {
  NodeId node = NodeId::root;
  std::uint32_t offset = no_offset;  // In guest code, the instruction.
  bool operator==(const Position&) const = default;
};

struct TimelinePoint {
  std::uint64_t cpu = 0;  // Spent so far.
  std::uint64_t memory = 0;
  Position position;
  bool operator==(const TimelinePoint&) const = default;
};

// One point for each step of CPU. It is a sample, unlike the tree, and no total comes from it.
// When full it doubles its step, so its size is bounded.
struct Timeline {
  static constexpr std::size_t max_points = 4096;

  std::uint64_t step = 1;
  std::vector<TimelinePoint> points;

  // The CPU at which the next point is wanted.
  [[nodiscard]] std::uint64_t due() const {
    return ((points.empty() ? 0 : points.back().cpu) / step + 1) * step;
  }
  void add(const TimelinePoint& point) {
    points.push_back(point);
    while (points.size() > max_points) {
      step *= 2;
      for (const TimelinePoint& earlier : std::exchange(points, {})) {
        if (earlier.cpu >= due()) points.push_back(earlier);
      }
    }
  }
  bool operator==(const Timeline&) const = default;
};

}  // namespace soroprof
