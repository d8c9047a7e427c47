// Runs a workspace's own tests, and profiles the calls that they capture, with built Wasm in place
// of each native contract.
#pragma once

#include <map>

#include "engine/profiler/profiler.h"
#include "features/cargo/crate_build.h"
#include "features/tests/capture.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

struct TestRun {
  std::vector<BuiltContract> contracts;  // All of the workspace's.
  std::vector<Capture> captures;
  bool passed = false;
};

// The captures' ledgers are written to `scratch`. Cargo's output goes to standard error.
TestRun run_sdk_tests(const CrateOptions& crate, const std::string& filter, const Path& scratch);

// `options.state` is ignored. The notes say what stood in for what, and if the result is not the
// test's.
ProfiledCall profile_capture(const Profiler& profiler, const Capture& capture,
                             const std::vector<BuiltContract>& builds, LedgerOptions options);

// A contract that gives the answers that a native mock gave. `parameters` has a count for each
// function in `calls`. Given arguments that it has not seen, or those of a call that failed, it
// traps.
Bytes mock_wasm(const std::vector<SeenCall>& calls,
                const std::map<std::string, std::size_t>& parameters, std::uint32_t protocol);

}  // namespace soroprof
