// The options that say how to look at a profile, whatever it is written as.
#pragma once

#include "analysis/metric.h"
#include "cli/command.h"
#include "trace/trace.h"

namespace soroprof {

Options view_options();
const Metric& chosen_metric(const Arguments& arguments);
Profile named_profile(const Trace& trace, const Arguments& arguments);

}  // namespace soroprof
