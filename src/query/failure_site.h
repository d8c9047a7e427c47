// The author's line at which a call failed.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// Sets the site, and moves a panic's position out of the code that all panics share.
void locate_failure(Profile& profile);

// Gives the site its text, from the lines of its file. Those may also show the very `panic!` that a
// branch led to, and what kind of panic a line can raise.
FailureSite read_in_source(FailureSite site, const std::vector<std::string>& lines, bool is_panic);

}  // namespace soroprof
