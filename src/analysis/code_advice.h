// Advice on the rent of a workload's code, which is due whether or not anyone calls it.
#pragma once

#include "analysis/advice/advice.h"
#include "workload/workload.h"

namespace soroprof {

// The workload must be loaded. Each piece saves at least 1% of its Wasm's rent.
std::vector<Advice> advice_on_code(Workload& workload);

}  // namespace soroprof
