// What the charts share: a picture of 900 by 464, with a title, in a light and a dark theme.
#pragma once

#include <string>

namespace soroprof {

// 1, 2 or 5 times a power of ten, which cuts the span into six parts or fewer.
double step_for(double span);

// `drawing` is markup. It can use the classes `rule` and `curve`, and the colours --c0 to --c4.
std::string chart_svg(const std::string& title, const std::string& subtitle,
                      const std::string& drawing);

}  // namespace soroprof
