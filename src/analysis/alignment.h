// Tells which rows of two builds are the same code when their numbers have moved: the lines of one
// function, or the nameless functions of one contract. The old build's source is seldom at hand, so
// it goes by their order, what they call and what they cost.
#pragma once

#include <optional>

#include "analysis/digest.h"

namespace soroprof {

// For each of `after`, its place in `before`. Both are in the order of their code.
std::vector<std::optional<std::size_t>> align_rows(const DigestRows& before,
                                                   const DigestRows& after);

}  // namespace soroprof
