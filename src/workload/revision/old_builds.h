// A workload's contracts, as they were at a Git revision.
#pragma once

#include "project/revision/source_edit.h"
#include "workload/workload.h"

namespace soroprof {

struct OldBuilds {
  Builds builds;  // Those that differ from today's.
  std::vector<WorkloadContract>
      imports;  // Of those, the files that the tests import, as they are today.
  // By name, the contracts that only today has, and those that only the revision has.
  std::vector<std::string> new_contracts;
  std::vector<std::string> removed_contracts;
  SourceEdit edit;
  std::vector<std::string> notes;
  Unknowns unknowns;
};

// Finds the revision in the repository that holds the workload, which need not be loaded.
Revision revision_for(const Workload& workload, const std::string& name);

// The workload is loaded, and gets the symbols of the old builds. Throws an Error if one of them
// cannot be built.
OldBuilds build_revision(Workload& workload, const Revision& revision);

}  // namespace soroprof
