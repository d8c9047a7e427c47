// What `settings` prints.
#pragma once

#include <string>
#include <vector>

#include "engine/host/settings.h"

namespace soroprof {

// The limits, lifetimes and fees, and the price of each cost type. `cost_types` has their names.
std::string settings_text(const Settings& settings, const std::vector<std::string>& cost_types);

}  // namespace soroprof
