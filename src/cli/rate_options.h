// The options that say how often calls are made.
#pragma once

#include "analysis/forecast/rates.h"
#include "cli/options.h"

namespace soroprof {

void add_rate_options(Options& options, GivenRates& rates);

}  // namespace soroprof
