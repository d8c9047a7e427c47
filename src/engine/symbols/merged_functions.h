// When two functions compile to the same code, the compiler keeps one, and its DWARF says nothing
// of the other. A profile would then blame the wrong function. Only the module's exports, and the
// source text of the calling line, show which one the author meant.
#pragma once

#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

// Gives each dropped function a Variant with its own name. If it is written like the one that was
// kept, it gets its corresponding lines. Otherwise it gets its first line, or none if its source
// cannot be found.
void separate_merged_functions(SymbolTable& table, const wasm::Module& module);

}  // namespace soroprof
