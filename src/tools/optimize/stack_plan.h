// A stack size that is safe for every contract which it would apply to.
#pragma once

#include "tools/optimize/measurement.h"

namespace soroprof {

struct NamedWasm {
  std::string package;
  Bytes wasm;
};

struct StackPlan {
  std::uint64_t present = 0;  // The largest of the contracts' own.
  std::uint64_t bound = 0;    // On any call to any of them, unless there is an obstacle.
  std::string obstacle;       // "in pool, walk is recursive".
  std::string cycle;          // The same of one that the VM's limit on nested calls does bound.
  std::uint64_t size = 0;     // With a margin over the bound, or else over the workload's peak.
  bool saves_pages = false;
};

// `peak` is the most that the workload used.
StackPlan plan_stack(const std::vector<NamedWasm>& contracts, std::uint64_t peak,
                     std::uint32_t protocol);

}  // namespace soroprof
