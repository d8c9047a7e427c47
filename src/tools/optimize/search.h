// Looks for better build settings. It changes one at a time, and goes on from the best so far.
#pragma once

#include <chrono>

#include "tools/optimize/optimization.h"

namespace soroprof {

struct SearchOptions {
  Goal goal;
  std::chrono::seconds time_limit{600};     // No candidate starts after this.
  std::optional<std::uint64_t> stack_size;  // That the user vouches for.
  bool only_stack = false;
};

Optimization search_builds(const Measurer& measurer, const SearchOptions& options);

}  // namespace soroprof
