// Puts a candidate's settings where a plain build finds them.
#pragma once

#include "tools/optimize/optimization.h"

namespace soroprof {

// Edits the files, and builds with them. Unless that gives code that was measured, it puts them
// back and throws an Error. It puts them back too if it is cancelled or interrupted.
void apply_best(const Measurer& measurer, Optimization& found);

}  // namespace soroprof
