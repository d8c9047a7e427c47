// What a project accepts of a contract's growth.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace soroprof {

// How many must fit, by what grows: "farm::deposit" for its calls, "farm::post.text" for the size
// of an argument, or "days".
using MustFit = std::map<std::string, std::uint64_t>;

}  // namespace soroprof
