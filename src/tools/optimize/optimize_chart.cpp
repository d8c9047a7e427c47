// Each candidate's CPU against what its code costs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/flamegraph/chart.h"
#include "formats/flamegraph/markup.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

// The builds differ by a few percent, so it starts near the least of them and not at zero.
Axis axis_around(const char* title, const std::vector<double>& values,
                 const std::function<std::string(double)>& label_of_tick) {
  const auto [least, most] = std::ranges::minmax(values);
  return rounded_axis(title, least, most, 0.1, label_of_tick);
}

double code_xlm(const Measurement& it) { return static_cast<double>(it.code_cost()) / 1e7; }
double mean_cpu(const Measurement& it) {
  return static_cast<double>(it.cost.cpu) / static_cast<double>(it.call_count());
}

}  // namespace

std::string optimization_chart(const Optimization& found) {
  constexpr std::size_t most_in_legend = 10;
  const std::vector<std::size_t> shown = found.unbeaten();
  const auto all =
      mapped(shown, [&](std::size_t index) { return found.candidates[index].measurement.value(); });
  const auto xlm_label = [](double xlm) { return fmt::format("{:.6g}", xlm); };
  const auto cpu_label = [](double cpu) {
    return grouped(static_cast<std::uint64_t>(std::max(cpu, 0.0)));
  };
  const Chart chart{96, 500,
                    axis_around("Upload and code rent, in XLM", mapped(all, code_xlm), xlm_label),
                    axis_around("CPU instructions of a call", mapped(all, mean_cpu), cpu_label)};
  std::string drawn;
  std::vector<std::pair<double, double>> labels;
  // A label goes above its point, and further up if it would cover another.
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
    const double x = chart.x(code_xlm(all[i]));
    std::string point = chart.dot(code_xlm(all[i]), mean_cpu(all[i]), settings) +
                        fmt::format(R"(<text x="{:.1f}" y="{:.1f}" dx="6">{}</text>)", x,
                                    label_height(x, chart.y(mean_cpu(all[i]))), shown[i]);
    const std::size_t y = 76 + (36 * i);
    if (i < most_in_legend)
      point += fmt::format(R"(<text x="530" y="{}">{}: {}</text>)", y, shown[i],
                           escape_markup(clipped(settings, 54)));
    drawn += in_color(shown[i] == found.best ? 2 : std::min<std::size_t>(shown[i], 1), point);
    if (i < most_in_legend && !pays.empty())
      drawn += fmt::format(R"(<text x="546" y="{}">pays off {}</text>)", y + 15, pays);
  }
  return chart.svg(
      "Builds of " + listed(found.packages, 3) + " that nothing beats",
      fmt::format("Lower and further left is better. The best for the goal {} is {}, in green.",
                  goal_names.at(index_of(found.goal.kind)), found.best),
      drawn);
}

}  // namespace soroprof
