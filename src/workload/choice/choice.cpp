#include "workload/choice/choice.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "project/cargo/cargo_workspace.h"
#include "workload/scenario/saved_call.h"
#include "workload/tests/tests_workload.h"

namespace soroprof {
namespace {

Error several_workloads() {
  return {"there is more than one workload", "Give one scenario, or traces, or --tests."};
}

}  // namespace

void WorkloadChoice::set_workspace(const Path& path) {
  if (workspace) throw Error("there is more than one workspace", "Give one of them.");
  workspace = path;
}

void WorkloadChoice::set_scenario(const Path& path) {
  if (scenario) throw several_workloads();
  scenario = path;
}

void WorkloadChoice::add_path(const Path& path) {
  if (path.filename() == "Cargo.toml" || is_file(path / "Cargo.toml")) return set_workspace(path);
  if (path.extension() == ".toml") return set_scenario(path);
  traces.push_back(path);
}

WorkloadKind WorkloadChoice::kind() const {
  if (scenario && call.is_given())
    throw Error("a scenario names its own contracts and calls",
                "Give either a scenario, or a contract and a call after `--`.");
  const std::array named{call.is_given(), scenario.has_value(), !traces.empty(), uses_tests};
  if (std::ranges::count(named, true) > 1) throw several_workloads();
  if (const auto* found = std::ranges::find(named, true); found != named.end())
    return static_cast<WorkloadKind>(found - named.begin());
  return !prefers_tests && is_present(scenario_file()) ? WorkloadKind::scenario
                                                       : WorkloadKind::tests;
}

Path WorkloadChoice::scenario_file() const {
  const Path folder = workspace.value_or("");
  return scenario.value_or((is_file(folder) ? folder.parent_path() : folder) /
                           default_scenario_file);
}

std::unique_ptr<ScenarioWorkload> open_scenario(const WorkloadChoice& choice) {
  const auto open = [&](Scenario scenario, const Path& file = {}) {
    return std::make_unique<ScenarioWorkload>(std::move(scenario), file, choice, choice.is_live);
  };
  if (choice.kind() == WorkloadKind::scenario)
    return open(read_scenario(choice.scenario_file()), choice.scenario_file());
  return open(choice.kind() == WorkloadKind::traces ? scenario_of_traces(choice.traces)
                                                    : scenario_of(choice.call, choice.build));
}

std::unique_ptr<Workload> open_workload(const WorkloadChoice& choice) {
  const bool has_workspace = choice.workspace || find_manifest(".");
  if (choice.kind() == WorkloadKind::traces && !has_workspace)
    throw Error("traces are replayed on a workspace's builds, and there is no workspace here",
                "Give one with --manifest-path, or name the builds in a scenario of the traces.");
  if (choice.kind() != WorkloadKind::tests) return open_scenario(choice);
  if (!choice.uses_tests && !has_workspace)
    throw Error(fmt::format("there is no {} here, and no Cargo workspace", default_scenario_file),
                "Give a scenario with --scenario, or a workspace with --manifest-path.");
  return std::make_unique<TestsWorkload>(choice, choice.tests);
}

}  // namespace soroprof
