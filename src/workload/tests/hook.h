// Makes a workspace's tests write down their calls, with no change to the workspace.
//
// Cargo is given a wrapper for rustc. When it compiles soroban-sdk or its host for tests, the
// wrapper passes on a copy of that crate, into which the files of capture/hook have been put.
#pragma once

#include <map>

#include "project/cargo/cargo_workspace.h"

namespace soroprof {

// Makes the copies in `folder`. `cargo_options` choose features, as they do for `cargo test`.
// Throws an Error if the tests use an SDK that cannot be hooked.
void hook_sdk(const CargoWorkspace& workspace, const std::vector<std::string>& cargo_options,
              const Path& folder);
// Adds to Cargo's `variables` those that have it use the copies in `folder`.
void use_hooked_sdk(std::map<std::string, std::string>& variables, const CargoWorkspace& workspace,
                    const Path& folder);

}  // namespace soroprof
