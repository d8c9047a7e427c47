// Turns a path's counters into fuel.
#pragma once

#include "engine/wasm/call_paths.h"
#include "model/call_tree.h"

namespace soroprof {

// Gives the node each instruction of the path that was billed, by offset, and their sum. An `if`
// and the region that it opens share an offset.
void set_fuel(Node& node, const wasm::CallPath& path);

}  // namespace soroprof
