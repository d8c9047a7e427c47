// When one entry point's cost changed, and why. docs/monitor-production.md gives the method.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "monitor/trends/statistics.h"
#include "monitor/trends/traffic.h"

namespace soroprof {

enum class ShiftCause : std::uint8_t { upgrade, protocol, prices, state, mix, unknown };
inline constexpr std::array shift_cause_names = {"upgrade", "protocol", "prices",
                                                 "state",   "mix",      "unknown"};

// A change in cost between two stretches of successful calls, each of which has a steady cost.
struct CostShift {
  Slices before;
  Slices after;
  Moments cpu_before;
  Moments cpu_after;
  std::uint64_t time = 0;  // Of the first call after `before`.
  ShiftCause cause = ShiftCause::unknown;
  std::string contract;  // The one that was upgraded.
  std::string evidence;  // A sentence.
  // An upgrade is listed even if it is not significant, since it can move cost between functions.
  bool significant = false;
  bool ongoing = false;  // The latest calls are still nearer to `after` than to `before`.

  [[nodiscard]] bool is_regression() const {
    return significant && cpu_after.mean() > cpu_before.mean();
  }
};

// In order of time. `slices` are one entry point's, in buckets of `width`.
std::vector<CostShift> find_shifts(const Slices& slices, std::uint64_t width);

// The calls since the code, the protocol or the prices last changed.
Slices latest_epoch(const Slices& slices);

}  // namespace soroprof
