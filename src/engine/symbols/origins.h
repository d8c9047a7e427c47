// Which instruction of the compiler's output each optimised instruction came from.
//
// Asking wasm-opt to keep DWARF changes its code. So it is given a source map whose "line" for each
// instruction is that instruction's offset. What comes back is the deployed code with a few more
// moves between locals, and the two are lined up function by function.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "engine/symbols/binaryen.h"
#include "engine/wasm/module.h"

namespace soroprof {

// From an optimised code offset to the original one. Instructions that the optimiser made have
// none.
using Origins = std::map<std::uint32_t, std::uint32_t>;

// Runs wasm-opt on `original`, and returns the optimised module and its origins.
std::pair<wasm::Module, Origins> optimize_with_origins(Binaryen& binaryen,
                                                       const wasm::Module& original,
                                                       const std::vector<std::string>& options);

}  // namespace soroprof
