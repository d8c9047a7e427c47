#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "project/cargo/stale_wasm.h"
#include "tools/optimize/workload.h"

namespace soroprof {

Workload scenario_workload(std::string title, Scenario scenario,
                           const std::vector<std::string>& names, const LedgerView& view,
                           const ReplayOptions& replay) {
  Workload workload{.title = std::move(title), .view = view, .accepted = scenario.accepted};
  for (ScenarioContract& contract : scenario.contracts) {
    if (!contract.crate) continue;
    located(contract.origin.of("crate"), [&] {
      const BuiltContract built = build_crate(*contract.crate);
      contract.code = built.wasm;
      if (std::ranges::count(workload.contracts, built.wasm, &WorkloadContract::wasm) == 0)
        workload.contracts.push_back({built.package, *contract.crate, built.wasm});
    });
  }
  if (workload.contracts.empty())
    throw Error("no contract of the scenario is built from source, so there is no build to change",
                "Under [contracts], give yours as crate = \"FOLDER\" in place of its wasm.");
  SymbolFinder finder;
  load_code(scenario, finder);
  for (const ScenarioContract& contract : scenario.contracts) {
    if (contract.wasm) workload.unknowns.add(unknowns_of_file(*contract.wasm));
  }
  // A set-up call that fails is an error only while it has no name.
  const auto failures = run_scenario(scenario, view, replay, finder,
                                     {.wants = [](const ScenarioCall&) { return false; }});
  if (!failures.empty())
    throw Error(failures[0], "The scenario must pass before builds are compared on it.");
  for (ScenarioCall& call : scenario.calls) {
    if (call.name.empty() && !call.function.empty())
      call.name = fmt::format("{} at {}", call.function, call.origin.table);
  }
  workload.run = [=](const Builds& builds, const VisitCall& visit) {
    Scenario changed = scenario;
    for (ScenarioContract& contract : changed.contracts) {
      if (const auto build = builds.find(sha256(contract.code)); build != builds.end())
        contract.code = build->second;
    }
    SymbolFinder symbols;
    run_scenario(changed, view, replay, symbols,
                 {.profiled = [&](const ScenarioCall& call, ProfiledCall profiled) {
                   visit({printable(call.name), std::ranges::count(names, call.name) > 0 ? 1U : 0U,
                          std::move(profiled)})();
                 }});
    return Unknowns();
  };
  return workload;
}

}  // namespace soroprof
