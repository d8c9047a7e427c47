// The built-in example, examples/payroll.
#pragma once

#include "engine/symbols/symbol_finder.h"
#include "workload/scenario/scenario.h"

namespace soroprof {

// Its code is loaded, and its symbols are given to `finder`.
Scenario demo_scenario(SymbolFinder& finder);

}  // namespace soroprof
