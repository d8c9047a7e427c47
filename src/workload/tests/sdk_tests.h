// Runs a workspace's own tests, and builds the contracts that they call.
#pragma once

#include <map>

#include "model/verdict.h"
#include "project/cargo/cargo_workspace.h"
#include "project/cargo/crate_build.h"
#include "workload/tests/capture.h"
#include "workload/workload.h"

namespace soroprof {

struct TestRun {
  std::vector<CapturedTest> tests;
  bool passed = false;
  bool ran_earlier_builds = false;  // Today's have taken their place in `tests`.
  // The contracts that the tests call or import. With no filter, also those of each tested package.
  std::vector<BuiltContract> contracts;
  std::map<std::string, std::string> packages;  // By the type of a native contract, unless a mock.
  std::map<Bytes, std::string> wasm_names;      // By hash, for the workspace's own Wasm files.
  // By hash, for Wasm that has a package's name or functions and is not its build: that package.
  std::map<Bytes, std::string> not_builds;
  Unknowns unknowns;                  // Contracts that did not build, or are stale.
  std::vector<std::string> accepted;  // The unknowns that the manifests accept, by name.
};

// Cargo's output goes to standard error.
TestRun run_sdk_tests(const CargoWorkspace& workspace, const CrateOptions& crate,
                      const WorkloadOptions& options);

}  // namespace soroprof
