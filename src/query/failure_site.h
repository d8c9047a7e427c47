// The author's line at which a call failed.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// Sets the site, and moves a panic's position out of the code that all panics share.
void locate_failure(Profile& profile);

// Gives the site its text, from the lines of its file. Where the source shows which `panic!` a
// branch led to, or what kind of panic the line can raise, it sets those too.
FailureSite read_in_source(FailureSite site, const std::vector<std::string>& lines, bool is_panic);

}  // namespace soroprof
