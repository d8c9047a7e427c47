#include <algorithm>

#include "base/crypto.h"
#include "base/task.h"
#include "stellar/xdr.h"
#include "tools/cost_table/cost_table.h"
#include "tools/optimize/workload.h"

namespace soroprof {
namespace {

Unknowns replay_tests(const TestRun& run, TestReplayOptions options, const ReplayOptions& replay,
                      const Builds& builds, const VisitCall& visit) {
  options.builds = builds;
  const CallReplayer replayer(run, options);
  std::vector<std::pair<NamedCall, std::uint64_t>> distinct;
  Interner<Bytes> fingerprints;
  for (const NamedCall& call : named_calls(run, replayer)) {
    if (call.callee.kind == ContractKind::mock || call.callee.kind == ContractKind::absent ||
        call.callee.kind == ContractKind::not_built)
      continue;
    const std::size_t index = fingerprints(call.call->fingerprint);
    if (index == distinct.size()) distinct.emplace_back(call, 0);
    ++distinct[index].second;
  }
  Unknowns left_out;
  OrderedWork work(core_count());
  for (const auto& item : distinct) {
    stop_if_cancelled();
    work.add([&]() -> OrderedWork::Sequel {
      const NamedCall& call = item.first;
      CallInput input;
      if (const auto refusal =
              refusal_of([&] { input = replayer.replay(*call.call, call.name).input; })) {
        // An asset reaches a contract only to check its auth.
        if (call.callee.kind == ContractKind::asset && call.call->natives.empty()) return [] {};
        return [&left_out, own = unknowns_of_refusal(call, refusal->what())] { left_out.add(own); };
      }
      return visit({printable(call.name), item.second, Profiler(replay).profile(std::move(input))});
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
