// The compiler keeps one copy of functions whose code comes out the same, and its DWARF then says
// nothing of the others. Only their exports, and the source of the lines that call them, show them.
#pragma once

#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

// Gives each of those a variant, with its own name. It has the lines that correspond if the two are
// written alike, else only its first line, and none if its source cannot be found.
void separate_merged_functions(SymbolTable& table, const wasm::Module& module);

}  // namespace soroprof
