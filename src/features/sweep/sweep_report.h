// What `sweep` prints and draws.
#pragma once

#include "base/json_fwd.h"
#include "features/sweep/growth.h"

namespace soroprof {

// "The largest that fits is 99: at 100 it exceeds the limit of …".
std::string sweep_verdict(const Sweep& sweep);
// At most `rows` lines and functions; 0 means all.
std::string sweep_text(const Sweep& sweep, const Metric& metric, std::size_t rows);
Json sweep_json(const Sweep& sweep, const Metric& metric);
// An SVG of each limit's share against the size. The sweep must have a point.
std::string sweep_chart(const Sweep& sweep);

}  // namespace soroprof
