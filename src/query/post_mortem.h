// Why a call passed a limit, and what would let it through.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// "cpu" or "memory" for a call that ran out, another limit's name for one that passed that, else
// empty.
std::string binding_limit(const Profile& profile);

// In sentences. Empty for a call that is within every limit.
std::vector<std::string> post_mortem(const Profile& profile);

}  // namespace soroprof
