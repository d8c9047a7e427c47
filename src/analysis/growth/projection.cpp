#include "analysis/growth/projection.h"

#include <algorithm>
#include <cmath>

namespace soroprof {
namespace {

double as_real(std::uint64_t number) { return static_cast<double>(number); }

double slope_between(const Reading& low, const Reading& high, std::size_t gauge) {
  return (as_real(high.used.at(gauge)) - as_real(low.used.at(gauge))) /
         as_real(high.count - low.count);
}

}  // namespace

std::optional<Projection> project(std::span<const Reading> readings, const Gauges& allowed,
                                  std::uint64_t horizon, Sending sending) {
  if (readings.size() < 2) return std::nullopt;
  const Reading& high = readings.back();
  const Reading& middle = readings[readings.size() - 2];
  const Reading* low = readings.size() > 2 ? &readings[readings.size() - 3] : nullptr;
  std::optional<Projection> nearest;
  for (std::size_t gauge = 0; gauge < limit_count; ++gauge) {
    const auto resource = static_cast<Resource>(gauge);
    const double slope = slope_between(middle, high, gauge);
    if (slope <= 0 || !binds(resource, sending)) continue;
    const double earlier = low != nullptr ? slope_between(*low, middle, gauge) : 0;
    const double room = std::max(0.0, as_real(allowed.at(gauge)) - as_real(high.used.at(gauge)));
    double left = room / slope;
    if (earlier > 0 && slope > 1.1 * earlier) {
      const double curve = (slope - earlier) / as_real(high.count - low->count);
      const double now = slope + (curve * as_real(high.count - middle.count));
      left = (std::sqrt((now * now) + (4 * curve * room)) - now) / (2 * curve);
    }
    // The small sum keeps a figure that lands just on its limit from being rounded down.
    const double count = as_real(high.count) + std::floor(left + 1e-6) + 1;
    if (count > as_real(horizon) || (nearest && as_real(nearest->count) <= count)) continue;
    nearest = {static_cast<std::uint64_t>(count), resource, earlier > 0 && slope > 0.8 * earlier};
  }
  return nearest;
}

// A run near the limits is slow, so it aims at them and does not only bisect. After a few misses
// every other step halves the gap, which bounds the search whatever the curve.
std::optional<Probed> first_failure(std::vector<Reading>& passed, std::optional<Probed> failed,
                                    std::uint64_t most, const Gauges& allowed, const Prober& probe,
                                    Sending sending) {
  constexpr std::uint64_t widest_leap = 32;
  constexpr int patience = 4;
  bool has_just_failed = false;
  for (int step = 0;; ++step) {
    const std::uint64_t low = passed.empty() ? 0 : passed.back().count;
    const std::uint64_t top = failed ? failed->count - 1 : most;
    if (low >= top) return failed;
    const auto aim = project(passed, allowed, failed ? failed->count : most, sending);
    const std::uint64_t leap = low > top / widest_leap ? top : (low + 1) * widest_leap;
    std::uint64_t count = aim ? aim->count - 1 : top;
    if (!failed) count = std::min(count, leap);
    if (failed && (!aim || (step >= patience && has_just_failed) || step >= 3 * patience))
      count = low + ((top - low + 1) / 2);
    count = std::clamp(count, low + 1, top);
    Trial trial = probe(count);
    has_just_failed = !trial.passes(sending);
    if (has_just_failed) {
      failed = {count, std::move(trial)};
    } else {
      passed.push_back({count, trial.used(), trial.fee});
    }
  }
}

}  // namespace soroprof
