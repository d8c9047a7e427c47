// Turns a path's counters into fuel.
#pragma once

#include "engine/wasm/call_paths.h"
#include "model/call_tree.h"

namespace soroprof {

// Gives the node the fuel of each instruction that was billed on the path, by offset, and the sum.
// An `if` and the region that it opens have the same offset, and so share one entry.
void set_fuel(Node& node, const wasm::CallPath& path);

}  // namespace soroprof
