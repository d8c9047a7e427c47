#include "monitor/trends/headroom.h"

#include <algorithm>
#include <span>

#include "monitor/trends/statistics.h"
#include "monitor/trends/trends.h"

namespace soroprof {
namespace {

constexpr std::size_t least_points = 8;
constexpr double least_fit = 0.9;  // The share of the variance that the line explains.
constexpr std::uint64_t horizon = 30 * seconds_in_day;
// A forecast reaches at most this many times as far ahead as the rise has lasted.
constexpr std::uint64_t furthest_in_spans_seen = 10;

struct Point {
  std::uint64_t time = 0;
  LimitPeak peak;
};

struct Line {
  double slope = 0;  // For each second.
  double fit = 0;
};

Line line_through(std::span<const Point> points) {
  Moments time;
  Moments used;
  double products = 0;
  for (const Point& point : points) {
    const auto elapsed = static_cast<double>(point.time - points.front().time);
    time.add(elapsed);
    used.add(point.peak.used);
    products += elapsed * static_cast<double>(point.peak.used);
  }
  if (time.spread() == 0 || used.spread() == 0) return {};
  const double covariation = products - time.sum * used.mean();
  return {covariation / time.spread(), covariation * covariation / time.spread() / used.spread()};
}

// Finds the tail of the points that is most like a line. The rise may have begun at any time, and a
// flat stretch before it would make it look slower.
std::span<const Point> straightest_tail(std::span<const Point> points) {
  std::span<const Point> best;
  double best_fit = 0;
  for (std::size_t size = points.size(); size >= least_points; size = size * 7 / 8) {
    const double fit = line_through(points.last(size)).fit;
    if (fit <= best_fit) continue;
    best = points.last(size);
    best_fit = fit;
  }
  return best;
}

std::optional<LimitForecast> forecast_from(std::span<const Point> points) {
  if (points.empty()) return std::nullopt;
  const Line line = line_through(points);
  // The slope of the last third is checked too, so that a rise that has levelled off is not
  // forecast.
  const double lately = line_through(points.last(points.size() / 3 + 1)).slope;
  const Point& last = points.back();
  if (line.slope <= 0 || line.fit < least_fit || lately < line.slope / 2) return std::nullopt;
  const std::uint64_t room = last.peak.allowed - std::min(last.peak.used, last.peak.allowed);
  const double seconds = static_cast<double>(room) / line.slope;
  const std::uint64_t reach =
      std::min(horizon, furthest_in_spans_seen * (last.time - points.front().time));
  if (last.peak.allowed == 0 || seconds > static_cast<double>(reach)) return std::nullopt;
  return LimitForecast{last.peak, line.slope * seconds_in_day, points.front().time,
                       last.time + static_cast<std::uint64_t>(seconds)};
}

}  // namespace

LimitPeak tightest_limit(const LimitFigures& used, const LimitFigures& allowed) {
  LimitPeak tightest{0, used[0], allowed[0]};
  for (std::size_t limit = 1; limit < used.size(); ++limit) {
    const LimitPeak peak{limit, used.at(limit), allowed.at(limit)};
    if (peak.share() > tightest.share()) tightest = peak;
  }
  return tightest;
}

std::optional<LimitPeak> tightest_limit(const Slices& slices) {
  std::optional<LimitPeak> tightest;
  for (const TrafficSlice* slice : successes(slices)) {
    const LimitPeak peak = tightest_limit(slice->tally.peaks, slice->series->allowed);
    if (!tightest || peak.share() > tightest->share()) tightest = peak;
  }
  return tightest;
}

std::optional<LimitForecast> forecast_limit(const Slices& slices, std::uint64_t width) {
  const auto buckets = by_bucket(latest_epoch(successes(slices)), width);
  std::optional<LimitForecast> soonest;
  for (std::size_t limit = 0; limit < watched_limits.size(); ++limit) {
    std::vector<Point> points;
    for (const auto& [start, in_bucket] : buckets) {
      Point& point = points.emplace_back(Point{.peak = {limit}});
      for (const TrafficSlice* slice : in_bucket) {
        point.peak.used = std::max(point.peak.used, slice->tally.peaks.at(limit));
        if (slice->tally.last < point.time) continue;
        point.time = slice->tally.last;
        point.peak.allowed = slice->series->allowed.at(limit);
      }
    }
    const auto found = forecast_from(straightest_tail(points));
    if (found && (!soonest || found->reached_at < soonest->reached_at)) soonest = found;
  }
  return soonest;
}

}  // namespace soroprof
