// Runs a call at many sizes, finds the largest that the network would take, and reports on it.
#pragma once

#include <functional>

#include "base/json_fwd.h"
#include "formats/text/document.h"
#include "tools/sweep/growth.h"
#include "workload/workload.h"

namespace soroprof {

struct SizeRange {
  std::uint64_t first = 0;
  std::uint64_t last = 0;
};

// With `in_detail` false, only the outcome and the limits are wanted.
using Probe = std::function<SweepPoint(std::uint64_t size, bool in_detail)>;

// The largest size is one that was seen to fit, with the next seen not to. The search takes it that
// no size fits past one that does not.
Sweep search_sizes(SizeRange range, const Probe& probe);

// Measures the workload's one chosen call. Each of `varied` takes every size in `range`: see
// Variation. The workload is not loaded yet.
Sweep sweep(Workload& workload, const std::vector<std::string>& varied, SizeRange range);

// "The largest that fits is 99: at 100 it exceeds the limit of …".
std::string sweep_verdict(const Sweep& sweep);
// At most `rows` lines and functions; 0 means all.
Document sweep_report(const Sweep& sweep, const Metric& metric, std::size_t rows);
Json sweep_json(const Sweep& sweep, const Metric& metric);
// An SVG of each limit's share against the size. The sweep must have a point.
std::string sweep_chart(const Sweep& sweep);

}  // namespace soroprof
