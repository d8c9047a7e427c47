// What the name of a contract's function, or of its argument, suggests.
#pragma once

#include <string>
#include <string_view>

namespace soroprof {

// Whether the name has any of those words, which are separated by spaces. A word matches the start
// of one of the name's, so "expir" is in "max_expiration". One that ends in `_` must be all of it.
bool has_word(std::string_view name, std::string_view words);

// Whether a function's name says that it sets the contract up.
bool initializes(const std::string& function);

}  // namespace soroprof
