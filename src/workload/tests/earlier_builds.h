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
  // Once the run has its builds, this puts today's in the place of each Wasm that is certain to be
  // an earlier output of the same package. Other Wasm that is like a package's build may be an
  // earlier one or may be kept on purpose, so that still runs, and is listed in the run as stale.
  void settle(TestRun& run) const;

 private:
  struct Code {
    Bytes wasm;
    std::string file;        // Its name, if the workspace has it.
    std::string package;     // The one that its file is named after, if any.
    bool is_output = false;  // A target folder holds the same bytes.
  };

  static void add_if_stale(const Bytes& hash, const Code& code, TestRun& run);

  std::map<Bytes, Code> by_hash_;
};

}  // namespace soroprof
