#include "formats/flamegraph/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/flamegraph/markup.h"

namespace soroprof {
namespace {

constexpr const char* chart_style = R"(
svg{--back:#fff;--text:#1e1e2e;--quiet:#5c5f77;--rule:#dcdfe7;--c0:#c00d34;--c1:#1a5bdc;--c2:#166f30;--c3:#845200;--c4:#7a30d8;font:13px system-ui,sans-serif}
@media(prefers-color-scheme:dark){svg{--back:#1e1e2e;--text:#cdd6f4;--quiet:#a6adc8;--rule:#3b3d50;--c0:#f38ba8;--c1:#89b4fa;--c2:#a6e3a1;--c3:#f9e2af;--c4:#cba6f7}}
.page{fill:var(--back)}text{fill:var(--quiet)}.title{fill:var(--text);font-size:16px;font-weight:600}.rule{stroke:var(--rule)}
.curve polyline{fill:none;stroke:currentColor;stroke-width:2}.curve circle,.curve text{fill:currentColor}
)";

}  // namespace

double step_for(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double times : {1, 2, 5}) {
    if (span / (power * times) <= 6) return power * times;
  }
  return power * 10;
}

Axis rounded_axis(std::string title, double least, double most, double room,
                  const std::function<std::string(double)>& label_of_tick) {
  const double step = step_for(std::max(most - least, most / 100));
  const double first = std::floor((least / step) - room);
  const double last = std::ceil((most / step) + room);
  Axis axis{std::move(title), first * step, last * step};
  for (int i = 0; first + i <= last; ++i)
    axis.ticks.push_back({(first + i) * step, label_of_tick((first + i) * step)});
  return axis;
}

double Chart::x(double value) const {
  return left + ((right - left) * (value - across.least) / (across.most - across.least));
}

double Chart::y(double value) const {
  return bottom - ((bottom - top) * (value - up.least) / (up.most - up.least));
}

std::string Chart::dot(double value_across, double value_up, const std::string& tooltip) const {
  return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}</title></circle>)",
                     x(value_across), y(value_up), escape_markup(tooltip));
}

std::string Chart::svg(const std::string& title, const std::string& subtitle,
                       const std::string& drawing) const {
  std::string axes;
  for (const auto& [value, label] : up.ticks) {
    axes += fmt::format(
        R"(<path class="rule" d="M{0} {2:.1f}H{1}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4}</text>)",
        left, right, y(value), left - 8, escape_markup(label));
  }
  for (const auto& [value, label] : across.ticks) {
    axes += fmt::format(
        R"(<path class="rule" d="M{0:.1f} {1}v5"/><text x="{0:.1f}" y="{1}" dy="20" text-anchor="middle">{2}</text>)",
        x(value), bottom, escape_markup(label));
  }
  axes += fmt::format(
      R"(<text x="{}" y="{}" text-anchor="middle">{}</text><text x="16" y="{}">{}</text>)",
      (left + right) / 2, bottom + 44, escape_markup(across.title), top - 14,
      escape_markup(up.title));
  const SvgImage image{900,
                       464,
                       16,
                       "Chart",
                       clipped(title, 90),
                       clipped(subtitle, 125),
                       chart_style,
                       axes + "\n" + drawing + "\n"};
  return image.markup();
}

std::string in_color(std::size_t color, const std::string& markup) {
  return fmt::format(R"svg(<g class="curve" style="color:var(--c{})">{}</g>)svg", color, markup);
}

}  // namespace soroprof
