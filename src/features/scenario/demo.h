// The example that is built into the program: examples/payroll, with its source and its scenario.
#pragma once

#include "engine/symbols/symbol_finder.h"
#include "features/scenario/scenario.h"

namespace soroprof {

// With its code loaded, and its symbols given to `finder`.
Scenario demo_scenario(SymbolFinder& finder);

}  // namespace soroprof
