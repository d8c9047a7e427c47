#include "analysis/growth/reach.h"

#include <algorithm>

#include "analysis/coverage.h"
#include "base/lists.h"
#include "engine/profiler/profiler.h"
#include "engine/wasm/module.h"

namespace soroprof {
namespace {

// Many tests set up in the same way, and calls that cost the same have run the same code.
std::vector<Invocation> distinct_calls(const SeedList& seeds) {
  std::vector<Invocation> calls;
  std::set<std::pair<std::string, std::uint64_t>> seen;
  for (const auto& seed : seeds) {
    for (const auto& [contract, deployment] : seed->state().deployments()) {
      if (seen.emplace(contract, 0).second) calls.push_back(deployment);
    }
    for (const SeedStep& step : seed->steps) {
      if (step.trial.passes() && seen.emplace(step.trial.function, step.trial.outcome.cpu).second)
        calls.push_back(step.trial.invocation);
    }
  }
  return calls;
}

std::string reason_for(const std::string& subject, const std::string& function,
                       const std::map<std::string, std::string>& failures) {
  if (function.starts_with("__")) return "only the host calls it";
  auto known = failures.find(subject + "::" + function);
  if (known == failures.end()) known = failures.find(subject);
  return known != failures.end() ? printable(known->second) : "no call to it was made";
}

}  // namespace

std::vector<Subject> subjects_of(const Workload& workload, const Seeds& seeds) {
  std::vector<Subject> subjects;
  const auto add = [&](const std::string& name, const Bytes& wasm) {
    if (!wasm.empty() && std::ranges::count(subjects, wasm, &Subject::wasm) == 0)
      subjects.push_back({replaced(name, series_suffix, ""), wasm});
  };
  for (const WorkloadContract& contract : workload.contracts) add(contract.name, contract.wasm);
  if (!subjects.empty() || seeds.stories.empty()) return subjects;
  Sandbox ledger(seeds.stories[0].view);
  for (const ScenarioContract& contract : seeds.stories[0].scenario.contracts) {
    if (!contract.id.empty()) add(printable(contract.name), ledger.wasm_at(contract.id));
  }
  return subjects;
}

void add_reach(GrowthReport& report, const std::vector<Subject>& subjects, const SeedList& seeds,
               const std::map<std::string, std::string>& failures) {
  std::vector<Coverage> coverages =
      mapped(subjects, [](const Subject& it) { return Coverage(it.name, it.wasm); });
  for (Invocation& invocation : distinct_calls(seeds)) {
    const ProfiledCall call = Profiler({.thorough = false}).profile({std::move(invocation)});
    for (Coverage& coverage : coverages) coverage.add(call.input.value(), call.profile);
  }
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    const Coverage& coverage = coverages[i];
    report.instructions += coverage.instructions();
    report.instructions_run += coverage.instructions() - coverage.instructions_not_run();
    for (const std::string& exported : wasm::decode(subjects[i].wasm).contract_functions()) {
      const std::string function = printable(exported);
      const std::string name = subjects[i].name + "::" + function;
      if (function == constructor_name) continue;
      if (std::ranges::count(coverage.uncalled(), function) == 0) {
        report.exercised.insert(name);
      } else {
        report.not_exercised[name] = reason_for(subjects[i].name, function, failures);
      }
    }
  }
}

}  // namespace soroprof
