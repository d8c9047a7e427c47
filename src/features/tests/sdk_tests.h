// Runs a workspace's own tests, and collects the calls that they capture.
#pragma once

#include "features/cargo/crate_build.h"
#include "features/tests/capture.h"

namespace soroprof {

struct TestRun {
  std::vector<BuiltContract> contracts;  // All of the workspace's.
  std::vector<Capture> captures;
  bool passed = false;
};

// The captures' ledgers are written to `scratch`. Cargo's output goes to standard error.
TestRun run_sdk_tests(const CrateOptions& crate, const std::string& filter, const Path& scratch);

}  // namespace soroprof
