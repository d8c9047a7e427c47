// Tells which rows of two builds are the same code when their numbers have moved: the lines of one
// function, or the nameless functions of one contract. The old build's source is seldom at hand, so
// it goes by their order, what they call and what they cost.
#pragma once

#include <optional>

#include "query/cost_summary.h"

namespace soroprof {

// For each of `after`, its place in `before`. Both are in the order of their code.
std::vector<std::optional<std::size_t>> align_rows(const CostRows& before, const CostRows& after);

}  // namespace soroprof
