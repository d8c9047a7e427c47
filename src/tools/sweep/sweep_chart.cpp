// The sweep as an image. Every limit is drawn as a share of itself, so that they have one axis.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/flamegraph/chart.h"
#include "formats/flamegraph/markup.h"
#include "tools/sweep/sweep.h"

namespace soroprof {
namespace {

constexpr double left = 64;
constexpr double right = 640;
constexpr double top = 84;
constexpr double bottom = 404;
constexpr std::size_t most_curves = 5;

double share_of(const Limit& limit) {
  return static_cast<double>(limit.used) / static_cast<double>(limit.allowed.value());
}

class Chart {
 public:
  explicit Chart(const Sweep& sweep) : sweep_(sweep), limits_(growing_limits(sweep)) {
    // The CPU stays, however little of it is used: it is what a reader looks for first.
    while (limits_.size() > most_curves)
      limits_.erase(limits_.end() - (limits_.back() == Resource::cpu ? 2 : 1));
    double highest = 1e-4;
    for (const Resource resource : limits_) {
      for (const SweepPoint& point : sweep.points)
        highest = std::max(highest, share_of(limit_on(point, resource)));
    }
    share_step_ = step_for(highest);
    share_steps_ = static_cast<int>(std::ceil((highest / share_step_) - 1e-9));
  }

  [[nodiscard]] std::string axes() const {
    std::string drawn;
    for (int i = 0; i <= share_steps_; ++i) {
      drawn += fmt::format(
          R"(<path class="rule" d="M{0} {2:.1f}H{1}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:.4g}%</text>)",
          left, right, y(i * share_step_), left - 8, 100 * i * share_step_);
    }
    const auto step = std::max<std::uint64_t>(1, static_cast<std::uint64_t>(step_for(span())));
    for (std::uint64_t size = (first() + step - 1) / step * step; size <= sweep_.points.back().size;
         size += step) {
      drawn += fmt::format(
          R"(<path class="rule" d="M{0:.1f} {1}v5"/><text x="{0:.1f}" y="{1}" dy="20" text-anchor="middle">{2}</text>)",
          x(size), bottom, grouped(size));
    }
    return drawn +
           fmt::format(
               R"(<text x="{}" y="{}" text-anchor="middle">{}</text><text x="16" y="{}">Share of the network's limit</text>)",
               (left + right) / 2, bottom + 44, escape_markup(sweep_.varied), top - 14);
  }

  [[nodiscard]] std::string curves() const {
    constexpr double label_height = 17;
    std::string drawn;
    double label_y = 0;
    for (std::size_t i = 0; i < limits_.size(); ++i) {
      std::string line;
      std::string dots;
      for (const SweepPoint& point : sweep_.points) {
        const Limit& limit = limit_on(point, limits_[i]);
        line += fmt::format("{:.1f},{:.1f} ", x(point.size), y(share_of(limit)));
        dots += fmt::format(
            R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>At {}: {} {}</title></circle>)",
            x(point.size), y(share_of(limit)), grouped(point.size), grouped(limit.used),
            escape_markup(label_of(limit.resource)));
      }
      const Limit& last = limit_on(sweep_.points.back(), limits_[i]);
      const double lowest = bottom - (static_cast<double>(limits_.size() - 1 - i) * label_height);
      label_y = std::max(std::min(y(share_of(last)), lowest), label_y + label_height);
      drawn += fmt::format(
          R"svg(<g class="curve" style="color:var(--c{})"><polyline points="{}"/>{}<text x="{}" y="{:.1f}" dy="4">{} {}</text></g>)svg",
          i, line, dots, right + 12, label_y,
          escape_markup(percent(last.used, last.allowed.value())),
          escape_markup(label_of(last.resource)));
    }
    return drawn;
  }

 private:
  [[nodiscard]] std::uint64_t first() const { return sweep_.points[0].size; }
  [[nodiscard]] double span() const {
    return std::max(1.0, static_cast<double>(sweep_.points.back().size - first()));
  }
  [[nodiscard]] double x(std::uint64_t size) const {
    return left + ((right - left) * static_cast<double>(size - first()) / span());
  }
  [[nodiscard]] double y(double share) const {
    return bottom - ((bottom - top) * share / (share_step_ * share_steps_));
  }

  const Sweep& sweep_;
  std::vector<Resource> limits_;
  double share_step_ = 1;
  int share_steps_ = 1;
};

}  // namespace

std::string sweep_chart(const Sweep& sweep) {
  const Chart chart(sweep);
  return chart_svg(sweep.points[0].summary.call + ", against " + sweep.varied, sweep_verdict(sweep),
                   chart.axes() + "\n" + chart.curves());
}

}  // namespace soroprof
