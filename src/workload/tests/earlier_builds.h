// Wasm that a test ran, and that is a build of one of the workspace's contracts but not today's.
// A test that reads its Wasm from a file as it runs gets whatever the last build left there.
#pragma once

#include <set>

#include "workload/tests/sdk_tests.h"

namespace soroprof {

class EarlierBuilds {
 public:
  // The run needs only its tests and its `wasm_names`.
  EarlierBuilds(const CargoWorkspace& workspace, const TestRun& run);

  // Those that must be built, to see whether the Wasm that ran is theirs.
  [[nodiscard]] std::set<std::string> packages() const;
  // Today's build, for each Wasm that is certain to be an earlier output of the same package.
  [[nodiscard]] Renewals renewals(const std::vector<BuiltContract>& builds) const;
  // The rest may be earlier builds, or code that the tests mean to keep.
  [[nodiscard]] Unknowns unknowns(const std::vector<BuiltContract>& builds) const;

 private:
  struct Code {
    Bytes wasm;
    std::uint32_t protocol = 0;
    std::string file;        // Its name, if the workspace has it.
    std::string package;     // The one that its file is named after, if any.
    bool is_output = false;  // A target folder holds the same bytes.
  };

  std::map<Bytes, Code> by_hash_;
};

}  // namespace soroprof
