// Lays the fee out over the tree, in whole stroops.
#pragma once

#include "model/profile.h"

namespace soroprof {

// Gives each node the fee for its instructions, and adds frames for all else that was paid for.
// Each is rounded down, and what that leaves of the total is the frame `rounding`. The tree must be
// named already, because naming splits its nodes.
void add_fee_frames(Profile& profile);

}  // namespace soroprof
