// The calls by which builds are judged.
#pragma once

#include "base/ordered_work.h"
#include "model/verdict.h"
#include "workload/scenario/runner.h"
#include "workload/tests/call_replayer.h"

namespace soroprof {

struct WorkloadContract {
  std::string package;
  CrateOptions crate;
  Bytes wasm;  // With the workspace's own settings.
};

// New Wasm, by the hash of that which it replaces.
using Builds = std::map<Bytes, Bytes>;

struct WorkloadCall {
  std::string name;
  std::uint64_t times = 1;  // 0 for a call whose behaviour counts, and not its cost.
  ProfiledCall profiled;
};

// It may run on any thread. What it returns runs on the caller's, in the order of the calls.
using VisitCall = std::function<OrderedWork::Sequel(const WorkloadCall&)>;

struct Workload {
  std::string title;
  std::vector<WorkloadContract> contracts;
  LedgerView view;
  Unknowns unknowns;                  // Contracts that did not build, or are stale.
  std::vector<std::string> accepted;  // The names of unknowns.
  // Makes the same calls each time, and returns those that it had to leave out. Throws an Error if
  // it cannot go on.
  std::function<Unknowns(const Builds&, const VisitCall&)> run;
};

// Builds its crates. The costs are those of the calls in `names`.
Workload scenario_workload(std::string title, Scenario scenario,
                           const std::vector<std::string>& names, const LedgerView& view,
                           const ReplayOptions& replay);

// Runs the tests, once.
Workload tests_workload(const CrateOptions& crate, const std::string& filter,
                        const TestReplayOptions& options, const ReplayOptions& replay);

}  // namespace soroprof
