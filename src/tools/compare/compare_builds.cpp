#include "tools/compare/compare_builds.h"

#include <fmt/format.h>

#include "analysis/diff.h"
#include "base/crypto.h"
#include "base/text.h"
#include "project/cargo/stale_wasm.h"
#include "workload/builds.h"

namespace soroprof {
namespace {

Builds builds_in(Workload& workload, const std::vector<NewBuild>& files) {
  Builds builds;
  for (const NewBuild& build : files) {
    Bytes wasm = workload.symbols.load_contract(build.file);
    const WorkloadContract& old = contract_replaced_by(workload, build.contract, wasm);
    if (!builds.emplace(sha256(old.wasm), std::move(wasm)).second)
      throw Error("two builds are given for " + old.name, "Give one --wasm for each contract.");
  }
  return builds;
}

void add_call(UpgradeReplay& replay, const CallDiff& call) {
  const MeasuredFigures& figures = *(call.after != nullptr ? call.after : call.before)->figures;
  ReplayedCall listed_call{.call = figures.summary.call, .name = call.name()};
  if (call.before == nullptr || call.after == nullptr) {
    // The run that could not make it has said why, among its unknowns.
    listed_call.remark = call.after == nullptr ? "It could not be made on the new build."
                                               : "It could be made only on the new build.";
    return replay.left_out.push_back(std::move(listed_call));
  }
  const MeasuredFigures& old = *call.before->figures;
  ++replay.replayed;
  if (old.summary.status == figures.summary.status)
    replay.add_costs(old.summary, figures.summary, compare_costs(old.summary, figures.summary));
  listed_call.behaviour = call.behaviour();
  listed_call.rests_on_guess = !old.unknowns.empty() || !figures.unknowns.empty();
  if (!listed_call.behaviour.empty()) replay.differing.push_back(std::move(listed_call));
}

}  // namespace

UpgradeReplay compare_builds(Workload& workload, const std::vector<NewBuild>& builds) {
  workload.load();
  Plan plan{.keeps_behaviour = true};
  // A call that only sets up can change its behaviour too.
  if (!workload.is_partial) plan.wants = [](const WorkloadCall&) { return true; };
  Builds new_builds = builds_in(workload, builds);
  const Aggregate before = aggregate_calls(workload, plan);
  plan.builds = std::move(new_builds);
  const Aggregate after = aggregate_calls(workload, plan);
  for (const Coverage& build : after.coverage) {
    if (build.is_whole() && build.instructions_not_run() == build.instructions())
      throw Error(fmt::format("no call of {} runs {}", workload.title, build.name()),
                  "Give a workload that calls that contract.");
  }

  UpgradeReplay replay{.workload = printable(workload.title),
                       .unknowns = after.unknowns,
                       .coverage = after.coverage};
  for (const UnmeasuredChange& call : unmeasured_changes(before, after))
    replay.differing.push_back(
        {.call = call.function, .behaviour = call.changes, .name = call.name});
  for (const CallDiff& call : diff(before, after)) add_call(replay, call);
  replay.unknowns.add_missing(before.unknowns);
  for (const NewBuild& build : builds) replay.unknowns.add(unknowns_of_file(build.file));
  // A test that fails stops early, and so the calls after that point were never made.
  for (const std::string& failure : before.failures)
    replay.unknowns.add({UnknownKind::left_out, "workload",
                         printable("the workload fails on its own builds: " + failure),
                         "Mend it, so that it makes all its calls."});
  // A call that the filter leaves out is not compared, but its expectation may show a change.
  if (replay.differing.empty() && before.failures.empty() && !after.failures.empty())
    replay.differing.push_back({.remark = printable(after.failures[0]), .name = "an expectation"});
  replay.unknowns.accept(workload.options.accepted);
  return replay;
}

}  // namespace soroprof
