#include "tools/optimize/optimize.h"

#include "tools/optimize/apply.h"

namespace soroprof {

Optimization optimize_builds(Workload& workload, const SearchOptions& options, bool applies) {
  workload.load();
  const Measurer measurer(workload);
  Optimization found = search_builds(measurer, options);
  found.is_applied = applies && !found.changes.empty();
  if (found.is_applied) apply_best(measurer, found);
  return found;
}

}  // namespace soroprof
