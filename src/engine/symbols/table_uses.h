// Which of the author's lines put each function in a table that is never called through.
#pragma once

#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

// It needs the module as the linker left it, because wasm-opt drops the arguments of a panic and
// keeps the table. `symbols` must have its stacks and its names.
std::vector<TableUse> find_table_uses(const wasm::Module& debug_build, const SymbolTable& symbols);

}  // namespace soroprof
