// Looks for the calls that will stop fitting as a workload's contracts are used.
// docs/architecture.md explains the method.
#pragma once

#include "analysis/growth/findings.h"
#include "base/ordered_work.h"
#include "workload/workload.h"

namespace soroprof {

struct GrowthOptions {
  std::uint64_t seed = 1;
  std::uint64_t seconds = 120;  // From when the workload is loaded.
  MustFit must_fit;             // It overrides the workload's own.
  std::size_t threads = core_count();
  // If it has any, only the functions of these bare names are repeated, and no argument is made
  // larger.
  std::set<std::string> only;
};

// The workload must be loaded. Nothing is written to a file.
GrowthReport search_for_growth(Workload& workload, const GrowthOptions& options);

}  // namespace soroprof
