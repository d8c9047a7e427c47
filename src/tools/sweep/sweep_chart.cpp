// The sweep as an image. Every limit is drawn as a share of itself, so that they have one axis.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/flamegraph/chart.h"
#include "formats/flamegraph/markup.h"
#include "tools/sweep/sweep.h"

namespace soroprof {
namespace {

double share_of(const Limit& limit) {
  return static_cast<double>(limit.used) / static_cast<double>(limit.allowed.value());
}

std::vector<Resource> drawn_limits(const Sweep& sweep) {
  constexpr std::size_t most_curves = 5;
  std::vector<Resource> limits = growing_limits(sweep);
  // The CPU stays, however little of it is used: it is what a reader looks for first.
  while (limits.size() > most_curves)
    limits.erase(limits.end() - (limits.back() == Resource::cpu ? 2 : 1));
  return limits;
}

// Sizes are drawn by their distance from the first, since a double cannot tell large ones apart.
double place_of_size(const Sweep& sweep, std::uint64_t size) {
  return static_cast<double>(size - sweep.points[0].size);
}

Axis size_axis(const Sweep& sweep) {
  const std::uint64_t last = sweep.points.back().size;
  Axis axis{sweep.varied, 0, std::max(1.0, place_of_size(sweep, last))};
  const auto step = std::max<std::uint64_t>(1, static_cast<std::uint64_t>(step_for(axis.most)));
  for (std::uint64_t size = (sweep.points[0].size + step - 1) / step * step; size <= last;
       size += step)
    axis.ticks.push_back({place_of_size(sweep, size), grouped(size)});
  return axis;
}

Axis share_axis(const Sweep& sweep, const std::vector<Resource>& limits) {
  // A share that is just on a tick must not add a step through an error of rounding.
  constexpr double room = -1e-9;
  double highest = 1e-4;
  for (const Resource resource : limits) {
    for (const SweepPoint& point : sweep.points)
      highest = std::max(highest, share_of(limit_on(point, resource)));
  }
  return rounded_axis("Share of the network's limit", 0, highest, room,
                      [](double share) { return fmt::format("{:.4g}%", 100 * share); });
}

std::string curve_of(const Sweep& sweep, const Chart& chart, Resource resource) {
  std::string line;
  std::string dots;
  for (const SweepPoint& point : sweep.points) {
    const Limit& limit = limit_on(point, resource);
    const double place = place_of_size(sweep, point.size);
    line += fmt::format("{:.1f},{:.1f} ", chart.x(place), chart.y(share_of(limit)));
    dots += chart.dot(
        place, share_of(limit),
        fmt::format("At {}: {} {}", grouped(point.size), grouped(limit.used), label_of(resource)));
  }
  return fmt::format(R"(<polyline points="{}"/>{})", line, dots);
}

}  // namespace

std::string sweep_chart(const Sweep& sweep) {
  constexpr double label_height = 17;
  const std::vector<Resource> limits = drawn_limits(sweep);
  const Chart chart{64, 640, size_axis(sweep), share_axis(sweep, limits)};
  std::string drawing;
  double label_y = 0;
  for (std::size_t i = 0; i < limits.size(); ++i) {
    // A label is at the end of its curve, unless it would cover another or leave the chart.
    const Limit& last = limit_on(sweep.points.back(), limits[i]);
    const double lowest =
        Chart::bottom - (static_cast<double>(limits.size() - 1 - i) * label_height);
    label_y = std::max(std::min(chart.y(share_of(last)), lowest), label_y + label_height);
    const std::string label = percent(last.used, last.allowed.value()) + " " + label_of(limits[i]);
    drawing += in_color(i, curve_of(sweep, chart, limits[i]) +
                               fmt::format(R"(<text x="{}" y="{:.1f}" dy="4">{}</text>)",
                                           chart.right + 12, label_y, escape_markup(label)));
  }
  return chart.svg(sweep.points[0].summary.call + ", against " + sweep.varied, sweep_verdict(sweep),
                   drawing);
}

}  // namespace soroprof
