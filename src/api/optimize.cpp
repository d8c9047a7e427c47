#include "api/optimize.h"

#include "api/local_calls.h"
#include "tools/optimize/apply.h"

namespace soroprof {
namespace {

Scenario scenario_of_traces(const OptimizeRequest& request) {
  Scenario scenario;
  for (const Path& given : request.traces) {
    const auto is_trace = [](std::string_view name) {
      return name.ends_with(".json") || name.ends_with(".json.gz");
    };
    if (!is_present(given))
      throw Error("there is no file or folder " + given.string(),
                  "Give a scenario, or traces that --generate-trace saved.");
    for (const Path& file : is_folder(given) ? files_under(given, is_trace) : std::vector{given}) {
      if (std::ranges::count(scenario.calls, file.string(), &ScenarioCall::name) == 0)
        scenario.calls.push_back({.name = file.string(), .trace = file});
    }
  }
  if (scenario.calls.empty())
    throw Error("there is no trace in " + request.traces[0].string(),
                "Give a scenario's file or saved traces. For a workspace's tests, give --tests and "
                "--manifest-path.");
  return scenario;
}

// Traces name no source, so any contract of the workspace may be theirs.
void add_workspace_contracts(Scenario& scenario, const CrateOptions& crate) {
  const CargoWorkspace workspace = read_workspace(crate.path);
  for (const CargoPackage& package : chosen_packages(workspace, crate.package)) {
    scenario.contracts.push_back({.name = package.name, .crate = crate});
    scenario.contracts.back().crate->package = package.name;
  }
}

Workload workload_of(const OptimizeRequest& request) {
  const CrateOptions crate = request.build.for_crate(request.workspace.value_or("."));
  const ReplayOptions replay = request.sources.quick_replay();
  if (request.uses_tests)
    return tests_workload(crate, request.filter, {request.sources.ledger}, replay);
  Scenario scenario =
      request.scenario
          ? scenario_of(
                {.sources = request.sources, .build = request.build, .file = request.scenario})
          : scenario_of_traces(request);
  const std::vector<std::string> names = names_to_profile(scenario, request.calls);
  if (scenario.contracts.empty()) add_workspace_contracts(scenario, crate);
  const LedgerView view = view_for(scenario, request.sources.ledger);
  return scenario_workload(request.scenario ? request.scenario->string() : "the traces",
                           std::move(scenario), names, view, replay);
}

}  // namespace

Optimization optimize_builds(const OptimizeRequest& request, const Task& task) {
  const TaskScope scope(task);
  Workload workload = workload_of(request);
  append(workload.accepted, request.accepted);
  const Measurer measurer(std::move(workload), request.workspace);
  Optimization found = search_builds(measurer, request.search);
  found.is_applied = request.applies && !found.changes.empty();
  if (found.is_applied) apply_best(measurer, found);
  return found;
}

}  // namespace soroprof
