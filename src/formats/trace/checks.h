// What must hold of anything read from a file before the rest of the program may trust it.
// Each throws Malformed.
#pragma once

#include "formats/trace/trace.h"

namespace soroprof {

void check_symbols(const SymbolTable& table);
void check_trace(Trace& trace);

}  // namespace soroprof
