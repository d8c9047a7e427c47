// A single call, in the words that both viewers use.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"
#include "model/span.h"

namespace soroprof {

// Its arguments. In a storage call the key stands for the first and for the storage type.
std::vector<std::string> shown_arguments(const Profile& profile, const Span& span);

}  // namespace soroprof
