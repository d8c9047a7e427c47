// Where Cargo keeps what it builds of an old tree.
#pragma once

#include "project/cargo/cargo_workspace.h"

namespace soroprof {

// It is in today's target folder, so that `cargo clean` removes it, and apart from today's builds,
// so that neither side undoes the other. It starts as a copy of those, since the two sides mostly
// depend on the same crates, and compiling them takes minutes.
Path folder_for_old_builds(const CargoWorkspace& today);

}  // namespace soroprof
