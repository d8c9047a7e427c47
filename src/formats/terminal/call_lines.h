// The call tree as lines, for the screen and for printing.
#pragma once

#include <string>

#include "formats/terminal/steps.h"
#include "formats/terminal/styled_text.h"

namespace soroprof::terminal {

// Its cost, its share, and the call, indented by its depth.
Line call_line(const Steps& steps, std::size_t step);

// The whole run. With `color`, it has ANSI codes.
std::string printed_tree(const Steps& steps, bool all_calls, bool color);

}  // namespace soroprof::terminal
