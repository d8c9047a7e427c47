// What must hold of anything read from a file before the rest of the program may trust it.
// Each throws Malformed.
#pragma once

#include "engine/profiler/profiler.h"

namespace soroprof {

void check_symbols(const SymbolTable& table);
void check_trace(ProfiledCall& trace);

}  // namespace soroprof
