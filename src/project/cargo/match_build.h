// Whether a workspace builds the code that is deployed, and if not, what differs.
#pragma once

#include "project/cargo/crate_build.h"

namespace soroprof {

struct BuildMatch {
  BuiltContract nearest;
  bool same_code = false;  // Then the store has its symbols.
  bool optimized = true;
  std::string rustc;  // Its version.
  std::string target;
  std::vector<std::string> differences;  // In sentences.
};

// It builds with the compiler that `deployed` names, if rustup has that. A Wasm does not name its
// target, so it tries both unless the options choose one.
BuildMatch match_build(const Bytes& deployed, CrateOptions options);

}  // namespace soroprof
