// Makes a call's arguments as large as they can be, and then tries the other calls.
#pragma once

#include "analysis/growth/breach.h"

namespace soroprof {

// Each list, each string of bytes or text, and each number that makes the call do more work gets a
// bound. Adds to `found` as it goes, since it may throw OutOfTime.
void grow_arguments(const Site& site, Discoveries& found);

}  // namespace soroprof
