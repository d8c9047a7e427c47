// Each candidate's CPU against what its code costs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/flamegraph/chart.h"
#include "formats/flamegraph/markup.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

// The builds differ by a few percent, so it starts near the least of them.
class Axis {
 public:
  Axis(const std::vector<double>& values, double from, double to) : from_(from), to_(to) {
    const auto [least, most] = std::ranges::minmax(values);
    step_ = step_for(std::max(most - least, most / 100));
    first_ = std::floor((least / step_) - 0.1);
    last_ = std::ceil((most / step_) + 0.1);
  }

  [[nodiscard]] double place(double value) const {
    return from_ + ((to_ - from_) * ((value / step_) - first_) / (last_ - first_));
  }
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = 0; first_ + i <= last_; ++i) values.push_back((first_ + i) * step_);
    return values;
  }

 private:
  double from_, to_;
  double step_ = 1;
  double first_ = 0;
  double last_ = 0;
};

double code_xlm(const Measurement& it) { return static_cast<double>(it.code_cost()) / 1e7; }
double mean_cpu(const Measurement& it) {
  return static_cast<double>(it.cost.cpu) / static_cast<double>(it.call_count());
}

}  // namespace

std::string optimization_chart(const Optimization& found) {
  constexpr double left = 96;
  constexpr double right = 500;
  constexpr double bottom = 404;
  constexpr std::size_t most_in_legend = 10;
  const std::vector<std::size_t> shown = found.unbeaten();
  const auto all =
      mapped(shown, [&](std::size_t index) { return found.candidates[index].measurement.value(); });
  const Axis across(mapped(all, code_xlm), left, right);
  const Axis up(mapped(all, mean_cpu), bottom, 84);
  std::string drawn = fmt::format(
      R"(<text x="16" y="70">CPU instructions of a call</text><text x="{}" y="{}" text-anchor="middle">Upload and code rent, in XLM</text>)",
      (left + right) / 2, bottom + 44);
  for (const double tick : up.ticks())
    drawn += fmt::format(
        R"(<path class="rule" d="M{0} {2:.1f}H{1}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)",
        left, right, up.place(tick), left - 8,
        grouped(static_cast<std::uint64_t>(std::max(tick, 0.0))));
  for (const double tick : across.ticks())
    drawn += fmt::format(
        R"(<path class="rule" d="M{0:.1f} {1}v5"/><text x="{0:.1f}" y="{1}" dy="20" text-anchor="middle">{2:.6g}</text>)",
        across.place(tick), bottom, tick);
  std::vector<std::pair<double, double>> labels;
  // Above its point, or as far above as it takes to be clear of the others.
  const auto label_height = [&](double x, double y) {
    const auto is_near = [&](const auto& it) {
      return std::abs(it.first - x) < 18 && std::abs(it.second - y) < 13;
    };
    for (y -= 5; std::ranges::any_of(labels, is_near);) y -= 13;
    return labels.emplace_back(x, y).second;
  };
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const std::string settings = settings_text(found.candidates[shown[i]].settings);
    const std::string pays = break_even_text(break_even(found.before(), all[i]));
    const int colour = shown[i] == found.best ? 2 : (shown[i] == 0 ? 0 : 1);
    drawn += fmt::format(
        R"svg(<g class="curve" style="color:var(--c{0})"><circle cx="{1:.1f}" cy="{2:.1f}" r="4"><title>{4}</title></circle><text x="{1:.1f}" y="{5:.1f}" dx="6">{3}</text>)svg",
        colour, across.place(code_xlm(all[i])), up.place(mean_cpu(all[i])), shown[i],
        escape_markup(settings),
        label_height(across.place(code_xlm(all[i])), up.place(mean_cpu(all[i]))));
    const std::size_t y = 76 + (36 * i);
    if (i < most_in_legend)
      drawn += fmt::format(R"(<text x="530" y="{}">{}: {}</text>)", y, shown[i],
                           escape_markup(clipped(settings, 54)));
    drawn += "</g>";
    if (i < most_in_legend && !pays.empty())
      drawn += fmt::format(R"(<text x="546" y="{}">pays off {}</text>)", y + 15, pays);
  }
  return chart_svg(
      "Builds of " + listed(found.packages, 3) + " that nothing beats",
      fmt::format("Lower and further left is better. The best for the goal {} is {}, in green.",
                  goal_names.at(index_of(found.goal.kind)), found.best),
      drawn);
}

}  // namespace soroprof
