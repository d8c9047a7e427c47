// The calls that tests single out with `soroprof::capture`.
#pragma once

#include "project/cargo/cargo_workspace.h"
#include "workload/tests/capture.h"

namespace soroprof {

// From its manifests and its source, so that it is known before anything is compiled.
bool has_marks(const CargoWorkspace& workspace);

// Adds the name of its test to each mark whose own name is used more than once.
void make_mark_names_distinct(std::vector<CapturedTest>& tests);

}  // namespace soroprof
