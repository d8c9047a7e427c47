// A contract account's code, with a __check_auth that accepts everything.
//
// The enforcing host cannot skip a check, and we cannot sign for a contract. The stand-in keeps the
// real code's hash, size, functions and prices, so that all the rest costs what it really does.
#pragma once

#include <string_view>

#include "base/bytes.h"

namespace soroprof {

inline constexpr std::string_view check_auth_name = "__check_auth";

// A module with nothing else in it, for an account whose code is not known.
Bytes accepting_wasm(std::uint32_t protocol);

// The code entry that the host is given in place of this one. Throws Malformed.
Bytes with_auth_stand_in(ByteView code_entry);

}  // namespace soroprof
