// A debug build's symbols, moved onto the code that wasm-opt made of it.
#pragma once

#include "engine/symbols/origins.h"
#include "model/symbol_table.h"

namespace soroprof {

SymbolTable optimized_symbols(const SymbolTable& symbols, const wasm::Module& original,
                              const wasm::Module& optimized, const Origins& origins);

}  // namespace soroprof
