// Makes a workspace's tests write down their calls, with no change to the workspace.
//
// Cargo is given a wrapper for rustc. When it compiles soroban-sdk or its host for tests, the
// wrapper passes on a copy of that crate, into which the files of capture/hook have been put.
#pragma once

#include <map>

#include "project/cargo/cargo_workspace.h"

namespace soroprof {

class SdkHook {
 public:
  // Makes the copies in `folder`. `cargo_options` choose features, as they do for `cargo test`.
  // Throws an Error if the tests use an SDK that cannot be hooked.
  SdkHook(const CargoWorkspace& workspace, const std::vector<std::string>& cargo_options,
          Path folder);

  // Cargo's `variables`, with our wrapper before the one that they or the user name.
  [[nodiscard]] std::map<std::string, std::string> added_to(
      std::map<std::string, std::string> variables) const;

 private:
  Path folder_;
  std::string users_wrapper_;
};

}  // namespace soroprof
