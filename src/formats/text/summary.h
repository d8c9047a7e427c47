// The short account of a call that a terminal shows.
#pragma once

#include <string>

#include "query/metric.h"

namespace soroprof {

std::string summary(const Profile& profile, const Metric& metric, bool in_full = false);

}  // namespace soroprof
