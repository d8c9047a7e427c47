// Runs a workspace's own tests, and collects the calls that they capture.
#pragma once

#include "local/captures/capture.h"
#include "local/crates/crate_build.h"

namespace soroprof {

struct TestRun {
  std::vector<BuiltContract> contracts;  // All of the workspace's.
  std::vector<Capture> captures;
  bool passed = false;
};

// The captures' ledgers are written to `scratch`. Cargo's output goes to standard error.
TestRun run_sdk_tests(const CrateOptions& crate, const std::string& filter, const Path& scratch,
                      const Tell& tell);

}  // namespace soroprof
