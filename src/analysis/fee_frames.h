// Lays the fee out over the tree, in whole stroops.
#pragma once

#include "profile/profile.h"

namespace soroprof {

inline constexpr std::string_view over_declared_frame_name = "over-declared resources";

// Gives each node the fee for its instructions, and adds frames for all else that was paid for.
// Each is rounded down, and what that leaves of the total is the frame `rounding`. The tree must be
// named already, because naming splits its nodes.
void add_fee_frames(Profile& profile);

}  // namespace soroprof
