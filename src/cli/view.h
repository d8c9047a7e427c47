// The options that say how to look at a profile, whatever it is written as.
#pragma once

#include "cli/command.h"
#include "formats/trace/trace.h"
#include "query/metric.h"

namespace soroprof {

Options view_options();
const Metric& chosen_metric(const Arguments& arguments);
Profile named_profile(const Trace& trace, const Arguments& arguments);

}  // namespace soroprof
