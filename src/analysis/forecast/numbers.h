// The numbers in a value, such as its counters and amounts, which a forecast moves on by
// arithmetic.
#pragma once

#include <optional>
#include <vector>

#include "base/wide.h"
#include "stellar/value.h"

namespace soroprof {

// In a fixed order, at any depth. One that needs more than 127 bits is no amount, and is left out.
std::vector<Wide> numbers_in(const Value& value);

// The value with these in place of its own. Empty if there are more or fewer of them, or if one
// does not fit its type.
std::optional<Value> with_numbers(Value value, const std::vector<Wide>& numbers);

// What was added to each number. Empty if the two have not as many numbers, or it does not fit.
std::optional<std::vector<Wide>> differences(const std::vector<Wide>& before,
                                             const std::vector<Wide>& after);

// Empty if it does not fit.
std::optional<Wide> stepped(Wide number, Wide step, std::uint64_t times);

}  // namespace soroprof
