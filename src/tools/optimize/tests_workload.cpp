#include <algorithm>

#include "base/crypto.h"
#include "base/task.h"
#include "stellar/xdr.h"
#include "tools/cost_table/suite_replay.h"
#include "tools/optimize/workload.h"

namespace soroprof {
namespace {

Unknowns replay_tests(const TestRun& run, TestReplayOptions options, const ReplayOptions& replay,
                      const Builds& builds, const VisitCall& visit) {
  options.builds = builds;
  const CallReplayer replayer(run, options);
  const std::vector<SameCalls> distinct = make_calls(named_calls(run, replayer), replayer);
  Unknowns left_out;
  OrderedWork work(core_count());
  for (const auto& item : distinct) {
    stop_if_cancelled();
    work.add([&]() -> OrderedWork::Sequel {
      const NamedCall& call = item.calls.front();
      if (!item.refusal.empty()) {
        // An asset reaches a contract only to check its auth.
        if (call.callee.kind == ContractKind::asset && call.call->natives.empty()) return [] {};
        return [&left_out, own = unknowns_of_refusal(call, item.refusal)] { left_out.add(own); };
      }
      return visit({printable(call.name), item.calls.size(), Profiler(replay).profile(item.replay.input)});
    });
  }
  work.finish();
  return left_out;
}

}  // namespace

Workload tests_workload(const CrateOptions& crate, const std::string& filter,
                        const TestReplayOptions& options, const ReplayOptions& replay) {
  const CargoWorkspace workspace = read_workspace(crate.path);
  const auto run = std::make_shared<TestRun>(run_sdk_tests(
      workspace, crate, {filter.empty() ? std::vector<std::string>() : std::vector{filter}}));
  if (!run->passed)
    throw Error("the tests did not pass", "They must pass before builds are compared on them.");
  Workload workload{.title = "the tests",
                    .view = CallReplayer(*run, options).view(),
                    .unknowns = run->unknowns,
                    .accepted = run->accepted};
  for (const BuiltContract& built : run->contracts) {
    if (std::ranges::count(workspace.packages, built.package, &CargoPackage::name) > 0)
      workload.contracts.push_back(
          {built.package, options_for_tested(crate, built.package), built.wasm});
  }
  workload.run = [=](const Builds& builds, const VisitCall& visit) {
    return replay_tests(*run, options, replay, builds, visit);
  };
  return workload;
}

}  // namespace soroprof
