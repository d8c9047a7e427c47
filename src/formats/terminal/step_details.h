// All that is known of one step, as lines no wider than `width`.
#pragma once

#include <cstddef>
#include <vector>

#include "formats/terminal/steps.h"
#include "formats/terminal/styled_text.h"
#include "model/listings.h"

namespace soroprof::terminal {

// Its arguments, its result, and the cost so far.
std::vector<Line> call_details(const Steps& steps, std::size_t step, std::size_t width);
// Its source line, in the middle of `rows` lines.
std::vector<Line> source_details(const Steps& steps, std::size_t step,
                                 const std::vector<SourceListing>& sources, std::size_t rows);
// The last `rows` writes up to and including it, the latest first.
std::vector<Line> storage_details(const Steps& steps, std::size_t step, std::size_t rows,
                                  std::size_t width);

}  // namespace soroprof::terminal
