// The calls that tests single out with `soroprof::capture`.
#pragma once

#include "project/cargo/cargo_workspace.h"
#include "workload/tests/capture.h"

namespace soroprof {

// From its manifests and its source, so that it is known before anything is compiled.
bool has_marks(const CargoWorkspace& workspace);

// The first release of the crate writes files of its own, which hold a snapshot of the ledger. This
// gives each of those to its test, as a mark on the call that was made on that ledger.
void add_marks_of_version_one(const Path& folder, std::vector<CapturedTest>& tests);

// Marks that share a name get that of their test as well.
void make_mark_names_distinct(std::vector<CapturedTest>& tests);

}  // namespace soroprof
