// The whole-number arithmetic that a call's arguments may hold in braces, as in "user{i % 500}".
#pragma once

#include <cstdint>

#include "base/json.h"

namespace soroprof {

// What `i`, `$timestamp` and `$sequence` stand for.
struct Round {
  std::uint64_t number = 1;
  std::uint64_t timestamp = 0;
  std::uint64_t sequence = 0;
};

// Works out each sum in the value's strings and keys. Braces that hold anything else, or none of
// the three names, are left as they are. Throws an Error for a sum that has no result.
Json in_round(const Json& value, const Round& round);

// For the items of a list that is made before its call: `i` becomes that number, and the rest of
// each sum is worked out when the call is made, or now if it can be.
Json as_item(const Json& value, std::uint64_t number);

// After how many rounds the value's divisions and remainders of `i` fall in the same way again. It
// is 1 if it has none.
std::uint64_t cycle_of(const Json& value);

}  // namespace soroprof
