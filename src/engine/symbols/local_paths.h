// Traces and bundles are passed on, so they name no folder of the machine that made them. That
// machine notes in its own cache where the source of a trace is.
#pragma once

#include "model/symbol_table.h"

namespace soroprof {

SymbolTable without_local_paths(SymbolTable table);

// Notes in the cache which workspace each Wasm came from.
void remember_workspaces(const Symbols& symbols);
// Gives each table that has no workspace the one that was noted, if any.
void recall_workspaces(Symbols& symbols);

}  // namespace soroprof
