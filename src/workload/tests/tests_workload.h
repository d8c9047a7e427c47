// The calls that a workspace's own tests make, as a workload.
#pragma once

#include "workload/scenario/story.h"
#include "workload/tests/call_replayer.h"
#include "workload/workload.h"

namespace soroprof {

// Where in the tests a call was made.
struct CallOrigin {
  const CapturedTest* test = nullptr;
  std::size_t place = 0;  // Among that test's calls.
  CalledContract callee;
  std::optional<std::size_t> constructor;  // If it is one of those that come before that call.

  [[nodiscard]] const TestCall& call() const {
    return constructor ? test->calls[place].constructors[*constructor] : test->calls[place];
  }
  // "pool::swap".
  [[nodiscard]] std::string function() const {
    return callee.name + "::" + printable(call().function);
  }
};

// A call's name is made of its test, its function, and the count of that test's calls to that
// function, so no other test and no other function changes it. A mark gives it another name.
class TestsWorkload : public Workload {
 public:
  // The ledger, the auth and the builds in `replay` are filled in from `given` and from each plan.
  TestsWorkload(const WorkloadOptions& given, TestReplayOptions replay);

  [[nodiscard]] SourceFiles files() const override;
  [[nodiscard]] bool would_choose(const std::string& /*name*/) const override {
    return !is_partial;
  }
  // Runs the tests.
  void load() override;
  // Calls are made on every core, and identical ones are broken down only once.
  RunReport run(const Plan& plan, const Visit& visit) override;
  Signature signature_of(const WorkloadCall& call) override;

  [[nodiscard]] const CallOrigin& origin_of(const WorkloadCall& call) const {
    return origins_.at(call.index);
  }
  // The functions of that build which no test calls, and no other contract calls natively.
  [[nodiscard]] std::vector<std::string> uncalled(const WorkloadContract& contract) const;

  // Each test as a story, or as several if it has several Envs. `calls_of` says how many of a
  // test's calls to take, and is asked on any thread. One that cannot be made gets a warning.
  [[nodiscard]] std::vector<Story> stories(
      const std::function<std::size_t(const CapturedTest&)>& calls_of) const;
  [[nodiscard]] const MustFit& must_fit() const { return workspace_.must_fit; }
  // Those that did not build, or are stale.
  [[nodiscard]] const Unknowns& unknowns() const { return tests_.unknowns; }
  [[nodiscard]] const std::vector<std::string>& failures() const { return failures_; }

 private:
  class Run;

  void name_calls(const CapturedTest& test, std::map<std::string, std::size_t>& uses);
  const ContractSpec& spec_of(const WorkloadCall& call);
  std::vector<Bytes> arguments_with(const WorkloadCall& call, const Json& changed);

  CrateOptions crate_;
  CargoWorkspace workspace_;
  TestReplayOptions replay_;
  TestRun tests_;
  std::optional<CallReplayer> replayer_;   // For the workspace's own builds.
  std::optional<StorageHistory> history_;  // Once a run has needed it, or has shown it.
  std::vector<CallOrigin> origins_;
  std::vector<std::string> failures_;
  std::set<std::pair<std::string, std::string>> called_;  // Packages and functions.
  std::map<std::size_t, ContractSpec> specs_;             // By call.
};

}  // namespace soroprof
