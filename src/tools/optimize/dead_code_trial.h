// What the best builds would save without the code that only their tables hold.
#pragma once

#include "tools/optimize/measurement.h"

namespace soroprof {

struct DeadCodeTrial {
  Measurement measurement;
  std::vector<std::string> lines;  // Those that pull it in. They are printable.
};

// It drops each table's contents, runs wasm-opt again, and measures the workload on that. Empty if
// no build has dead code. Throws an Error if the workload then does something else.
std::optional<DeadCodeTrial> try_without_dead_code(const Measurer& measurer, Builds builds);

}  // namespace soroprof
