// The files that a workspace's last builds read, from the records that Cargo and rustc leave.
#pragma once

#include <set>

#include "project/cargo/cargo_workspace.h"

namespace soroprof {

// The members, and the crates outside the workspace that they reach by path.
std::vector<CargoPackage> local_packages(const CargoWorkspace& workspace);

struct FilesRead {
  std::set<Path> named;  // Files, or whole folders. One may not be there yet.
  // Any file in these folders may have been read, or may be an output.
  std::set<Path> possible;
};

FilesRead files_read(const CargoWorkspace& workspace, const std::vector<CargoPackage>& packages);

// The files that the last build of that Wasm was compiled from, in any local crate.
// `wasm_file` is where Cargo left it.
std::set<Path> sources_of_wasm(const Path& wasm_file, const Path& workspace_root);

}  // namespace soroprof
