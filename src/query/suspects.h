// The calls that deserve a second look, and why.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "model/profile.h"

namespace soroprof {

struct Suspicion {
  std::string tag;     // A word or two: "read again".
  std::string reason;  // A sentence.
};

// By index into the profile's spans.
std::map<std::size_t, Suspicion> suspect_spans(const Profile& profile);

}  // namespace soroprof
