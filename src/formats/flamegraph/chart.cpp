#include "formats/flamegraph/chart.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "formats/flamegraph/markup.h"

namespace soroprof {

double step_for(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double times : {1, 2, 5}) {
    if (span / (power * times) <= 6) return power * times;
  }
  return power * 10;
}

std::string chart_svg(const std::string& title, const std::string& subtitle,
                      const std::string& drawing) {
  constexpr const char* sheet = R"(
svg{--back:#fff;--text:#1e1e2e;--quiet:#5c5f77;--rule:#dcdfe7;--c0:#c00d34;--c1:#1a5bdc;--c2:#166f30;--c3:#845200;--c4:#7a30d8;font:13px system-ui,sans-serif}
@media(prefers-color-scheme:dark){svg{--back:#1e1e2e;--text:#cdd6f4;--quiet:#a6adc8;--rule:#3b3d50;--c0:#f38ba8;--c1:#89b4fa;--c2:#a6e3a1;--c3:#f9e2af;--c4:#cba6f7}}
text{fill:var(--quiet)}.title{fill:var(--text);font-size:16px;font-weight:600}.rule{stroke:var(--rule)}
.curve polyline{fill:none;stroke:currentColor;stroke-width:2}.curve circle,.curve text{fill:currentColor}
)";
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="900" height="464" viewBox="0 0 900 464" role="img"><title>{1}</title><style>{0}</style>
<rect width="900" height="464" style="fill:var(--back)"/><text class="title" x="16" y="26">{1}</text><text x="16" y="46">{2}</text>
{3}
</svg>
)svg",
      sheet, escape_markup(clipped(title, 90)), escape_markup(clipped(subtitle, 125)), drawing);
}

}  // namespace soroprof
