// How a SymbolTable is saved: in traces, in the store of profiles and in bundles of symbols.
#pragma once

#include "model/symbol_table.h"

namespace soroprof {

void fields(auto& io, SourceFunction& it) {
  io.row(it.name, it.file, it.line, it.library, it.generated);
}
void fields(auto& io, SourceFrame& it) { io.row(it.function, it.file, it.line); }
void fields(auto& io, Variant& it) { io.row(it.function, it.shift); }
void fields(auto& io, TableUse& it) { io.row(it.at, it.function); }

void fields(auto& io, SymbolTable& table) {
  io.maybe("crate", table.crate);
  io.maybe("workspace", table.workspace);
  io.maybe("built_in_source", table.built_in_source);
  io("names", table.names, "wraps", table.wraps, "sources", table.sources, "files", table.files,
     "functions", table.functions, "stacks", table.stacks, "ranges", table.ranges);
  io.maybe("variants", table.variants);
  io.maybe("entries", table.entries);
  io.maybe("table_uses", table.table_uses);
}

// Checks that a table which was read from a file is consistent. Throws Malformed.
void check_symbols(const SymbolTable& table);

}  // namespace soroprof
