// What `settings` prints.
#pragma once

#include <string>

#include "features/settings/settings_source.h"

namespace soroprof {

// The limits, lifetimes and fees, and the price of each cost type.
std::string settings_text(const ShownSettings& shown);

}  // namespace soroprof
