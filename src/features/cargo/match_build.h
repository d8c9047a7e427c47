// Whether a workspace builds the code that is deployed, and if not, what differs.
#pragma once

#include "features/cargo/crate_build.h"

namespace soroprof {

struct BuildMatch {
  BuiltContract nearest;
  bool same_code = false;  // Then the store has its symbols.
  bool optimized = true;
  std::vector<std::string> differences;  // In sentences.
};

BuildMatch match_build(const Bytes& deployed, CrateOptions options);

}  // namespace soroprof
