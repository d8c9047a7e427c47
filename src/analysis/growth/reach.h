// Which contracts a search is about, and how much of each it ran.
#pragma once

#include "analysis/growth/sites.h"
#include "workload/choice/seeds.h"

namespace soroprof {

struct Subject {
  std::string name;
  Bytes wasm;
};

// One for each Wasm of the workload's own, however many contracts run it. A scenario that has none
// gets those of the contracts that it names in its snapshot.
std::vector<Subject> subjects_of(const Workload& workload, const Seeds& seeds);

// `failures` says why a function was not exercised, by its name or by that of its contract.
void add_reach(GrowthReport& report, const std::vector<Subject>& subjects, const SeedList& seeds,
               const std::map<std::string, std::string>& failures);

}  // namespace soroprof
