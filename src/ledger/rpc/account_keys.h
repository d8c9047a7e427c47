// The address that goes with an account's secret. Nothing is ever signed with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace soroprof {

// Empty unless it is a valid "S…".
std::optional<std::string> account_of_secret_key(std::string_view secret);
// As SEP-5 derives it, at m/44'/148'/index'.
std::string account_of_seed_phrase(std::string_view phrase, std::uint32_t index);

}  // namespace soroprof
