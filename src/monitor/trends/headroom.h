// How near successful calls come to the network's limits, and when they will reach one.
#pragma once

#include <optional>

#include "monitor/trends/traffic.h"

namespace soroprof {

// A call that uses this share of a limit is near it.
inline constexpr double near_limit_share = 0.8;

struct LimitPeak {
  std::size_t limit = 0;  // An index into watched_limits.
  std::uint64_t used = 0;
  std::uint64_t allowed = 0;

  [[nodiscard]] double share() const {
    return allowed == 0 ? 0 : static_cast<double>(used) / static_cast<double>(allowed);
  }
};

LimitPeak tightest_limit(const LimitFigures& used, const LimitFigures& allowed);
// Empty if no call succeeded.
std::optional<LimitPeak> tightest_limit(const Slices& slices);

struct LimitForecast {
  LimitPeak latest;
  double per_day = 0;
  std::uint64_t since = 0;       // The first call of the rise.
  std::uint64_t reached_at = 0;  // If it goes on rising at that rate.
};

// Fits a line to one entry point's peak use of each limit, and returns the limit that it will reach
// first, if that is within 30 days.
std::optional<LimitForecast> forecast_limit(const Slices& slices, std::uint64_t width);

}  // namespace soroprof
