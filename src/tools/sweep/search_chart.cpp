// The findings as an image. Their counts differ by orders of magnitude, so that axis is
// logarithmic.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/flamegraph/chart.h"
#include "formats/flamegraph/markup.h"
#include "tools/sweep/search_report.h"

namespace soroprof {
namespace {

double place_of_count(std::uint64_t count) {
  return std::log10(static_cast<double>(std::max<std::uint64_t>(count, 1)));
}

std::uint64_t failing_count(const GrowthFinding& finding) {
  return finding.driver.argument.empty() ? finding.after : finding.size;
}

Axis count_axis(std::span<const GrowthFinding> findings) {
  Axis axis{"Calls so far, days, or the size of an argument", 0, 1};
  for (const GrowthFinding& finding : findings)
    axis.most = std::max(axis.most, std::ceil(place_of_count(failing_count(finding))));
  for (std::uint64_t count = 1; place_of_count(count) <= axis.most; count *= 10)
    axis.ticks.push_back({place_of_count(count), grouped(count)});
  return axis;
}

// What is only predicted is dashed.
std::string curve_of_finding(const GrowthFinding& finding, const Chart& chart) {
  std::string line;
  std::string last;
  std::string dots;
  for (const GrowthPoint& point : finding.curve) {
    const double share = static_cast<double>(point.used) / static_cast<double>(finding.allowed);
    const double place = place_of_count(point.count);
    line += last = fmt::format("{:.1f},{:.1f} ", chart.x(place), chart.y(share));
    dots +=
        chart.dot(place, share,
                  fmt::format("At {}: {} {}, and a fee of {} stroops", grouped(point.count),
                              grouped(point.used), label_of(finding.limit), grouped(point.fee)));
  }
  return fmt::format(R"(<polyline points="{}"/><polyline points="{}{:.1f},{:.1f}"{}/>{})", line,
                     last, chart.x(place_of_count(failing_count(finding))), chart.y(1),
                     finding.is_confirmed ? "" : R"( stroke-dasharray="5 5")", dots);
}

}  // namespace

std::string search_chart(const GrowthReport& report) {
  constexpr std::size_t most_curves = 5;
  constexpr std::size_t label_width = 40;
  const auto findings = top_of(report.findings, most_curves);
  const Chart chart{64, 590, count_axis(findings),
                    rounded_axis("Share of the limit that fails the call", 0, 1, -1e-9,
                                 [](double share) { return fmt::format("{:.4g}%", 100 * share); })};
  std::string drawing;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const GrowthFinding& finding = findings[i];
    std::string markup = curve_of_finding(finding, chart);
    double y = Chart::top + (static_cast<double>(i) * 66) - 12;
    for (const std::string& label :
         {finding.fails,
          fmt::format("{} at {}", label_of(finding.limit), grouped(failing_count(finding))),
          "of " + finding.driver.name()})
      markup += fmt::format(R"(<text x="{}" y="{}">{}</text>)", chart.right + 16, y += 17,
                            escape_markup(clipped(label, label_width)));
    drawing += in_color(i, markup);
  }
  return chart.svg(
      "Calls that will stop fitting",
      findings.empty()
          ? "The search found none, which is no proof."
          : fmt::format("The {} gravest of {}, from {}.", findings.size(),
                        counted(report.findings.size(), "finding", "findings"), report.workload),
      drawing);
}

}  // namespace soroprof
