#include "tools/optimize/measurement.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/coverage.h"
#include "base/crypto.h"
#include "engine/billing/limits.h"

namespace soroprof {
namespace {

// A set-up call has no cost to count, but it must do the same on each build.
Plan plan_for(Builds builds) {
  return {.depth = Depth::coverage,
          .wants = [](const WorkloadCall&) { return true; },
          .builds = std::move(builds),
          .has_same_source = true,
          .keeps_behaviour = true};
}

void require_no_change(const std::string& call, Status status_before,
                       const std::vector<BehaviourChange>& changes) {
  // A call that ran out has no behaviour to keep, and to let it finish may be the very aim.
  if (changes.empty() || status_before == Status::over_budget) return;
  const auto shown = [](const std::string& text) {
    return text.empty() ? "nothing" : clipped(text, 80);
  };
  throw Error(fmt::format("{} differs in its {}: {} becomes {}", call, changes[0].aspect,
                          shown(changes[0].before), shown(changes[0].after)),
              "");
}

}  // namespace

std::uint64_t Measurement::call_count() const {
  std::uint64_t count = 0;
  for (const WorkloadFigures& call : calls) count += call.times;
  return count;
}

Measurer::Measurer(Workload& workload) : workload_(workload) {
  if (std::ranges::none_of(workload.contracts,
                           [](const WorkloadContract& each) { return each.crate.has_value(); }))
    throw Error(
        fmt::format("no contract of {} is built from source, so there is no build to change",
                    workload.title),
        "Under [contracts], give yours as crate = \"FOLDER\" in place of its wasm.");
  std::map<std::string, std::uint64_t> cpu_by_wasm;
  const auto add_cpu = [&](const WorkloadCall& call, const CallResult& result) {
    const CallTree& tree = result.call.profile.tree;
    for (const Node& node : tree.nodes())
      cpu_by_wasm[tree[node.frame].wasm] += call.is_chosen ? node.self.cpu : 0;
  };
  as_it_is_ = aggregate_calls(workload, plan_for({}), in_order(add_cpu));
  if (!as_it_is_.failures.empty())
    throw Error(as_it_is_.failures[0], "The workload must pass before builds are compared on it.");
  choose_contracts(cpu_by_wasm);
  Builds own;
  for (const WorkloadContract& contract : contracts_) own[sha256(contract.wasm)] = contract.wasm;
  // This second run also shows that the workload does the same each time.
  before_ = measure(own);
}

void Measurer::choose_contracts(const std::map<std::string, std::uint64_t>& cpu_by_wasm) {
  const std::optional<Path>& crate = workload_.options.workspace;
  std::vector<WorkloadContract> ran;
  std::vector<Path> roots;
  std::map<Path, std::uint64_t> cpu_by_root;
  for (const WorkloadContract& contract : workload_.contracts) {
    const auto cpu = cpu_by_wasm.find(to_hex(sha256(contract.wasm)));
    if (!contract.crate || cpu == cpu_by_wasm.end() ||
        std::ranges::count(ran, contract.wasm, &WorkloadContract::wasm) > 0)
      continue;
    cpu_by_root[roots.emplace_back(read_workspace(contract.crate->path).root)] += cpu->second;
    ran.push_back(contract);
  }
  Path root = crate ? read_workspace(*crate).root : "";
  if (!crate && !ran.empty())
    root = std::ranges::max_element(cpu_by_root, {}, [](const auto& item) {
             return item.second;
           })->first;
  if (cpu_by_root[root] == 0) {
    throw Error(fmt::format("no measured call of {} runs a contract that is built from {}",
                            workload_.title, crate ? root.string() : "source"),
                "Give a workload that calls one of your contracts.");
  }
  for (std::size_t i = 0; i < ran.size(); ++i) {
    if (roots[i] == root) {
      contracts_.push_back(std::move(ran[i]));
    } else {
      left_alone_.push_back(ran[i].package);
    }
  }
  workspace_ = read_workspace(contracts_[0].crate->path);
}

bool Measurer::measures(const CargoPackage& package) const {
  return std::ranges::count(contracts_, package.name, &WorkloadContract::package) > 0;
}

Builds Measurer::build(const BuildSettings& settings) const {
  Builds builds;
  for (const WorkloadContract& contract : contracts_) {
    CrateOptions crate = *contract.crate;
    crate.candidate = settings;
    crate.stack_owners = mapped(contracts_, &WorkloadContract::package);
    builds[sha256(contract.wasm)] = build_crate(crate).wasm;
  }
  return builds;
}

void Measurer::require_same_behaviour(const Aggregate& run) const {
  for (const UnmeasuredChange& call : unmeasured_changes(as_it_is_, run))
    require_no_change(call.name, call.status_before, call.changes);
  for (const CallDiff& call : diff(as_it_is_, run)) {
    if (call.before == nullptr) throw Error(call.name() + " could not be made before", "");
    if (call.after == nullptr) throw Error(call.name() + " can no longer be made", "");
    require_no_change(call.name(), call.before->figures->summary.status, call.behaviour());
  }
}

Measurement Measurer::measure(const Builds& builds) const {
  Measurement measurement;
  std::set<std::string> hashes;
  std::vector<Coverage> coverage;
  for (const WorkloadContract& contract : contracts_) {
    const Bytes& wasm = builds.at(sha256(contract.wasm));
    if (const std::uint64_t most = max_wasm_bytes(workload_.view.settings); wasm.size() > most)
      throw Error(fmt::format("{} has {} bytes, and the network allows {}", contract.package,
                              grouped(wasm.size()), grouped(most)),
                  "");
    const SizeRow size = measure_total(wasm, contract.package, workload_.view);
    measurement.wasm_bytes += size.bytes;
    measurement.code_rent += size.rent;
    measurement.upload += size.upload;
    hashes.insert(to_hex(sha256(wasm)));
    coverage.emplace_back(contract.name, wasm);
  }
  std::map<std::size_t, std::uint64_t> stack_peaks;  // By call.
  const auto add_stack = [&](const WorkloadCall& call, const CallResult& result) {
    std::uint64_t& peak = stack_peaks[call.index];
    for (const StackUse& stack : result.call.profile.evidence.stacks) {
      if (hashes.contains(stack.wasm)) peak = std::max(peak, stack.peak);
    }
  };
  Plan plan = plan_for(builds);
  plan.unmeasured = in_order([&](const WorkloadCall&, const CallResult& result) {
    for (Coverage& build : coverage) build.add(result.call.input.value(), result.call.profile);
  });
  const Aggregate run =
      aggregate_calls(workload_, plan, both(in_order(add_stack), plan.unmeasured));
  require_same_behaviour(run);

  // The calls that were identical on the present build share a row, on every build.
  Interner<const MeasuredFigures*> rows;
  for (const CallDiff& call : diff(as_it_is_, run)) {
    const Cost cost = call.after->figures->summary.total();
    const std::size_t row = rows(call.before->figures.get());
    if (row == measurement.calls.size())
      measurement.calls.push_back({call.name(), 0, cost, stack_peaks.at(call.after->index)});
    if (!call.after->is_chosen) continue;
    ++measurement.calls[row].times;
    measurement.cost += cost;
  }
  for (const Coverage& build : coverage) {
    measurement.instructions += build.instructions();
    measurement.reached += build.instructions() - build.instructions_not_run();
  }
  measurement.unknowns = run.unknowns;
  return measurement;
}

}  // namespace soroprof
