// Why a call failed, in words, whatever ended it.
#pragma once

#include <optional>

#include "model/profile.h"

namespace soroprof {

// Empty for a call that succeeded.
std::optional<Cause> cause_of(const Profile& profile);

}  // namespace soroprof
