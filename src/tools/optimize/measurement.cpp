#include "tools/optimize/measurement.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/code_cost.h"
#include "analysis/coverage.h"
#include "base/crypto.h"
#include "engine/billing/limits.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

using CodePlaces = std::set<std::pair<std::string, std::uint32_t>>;  // By Wasm and offset.

WorkloadFigures call_figures(const WorkloadCall& call, const std::set<std::string>& hashes) {
  const RawProfile& profile = call.profiled.profile;
  WorkloadFigures figures{call.name, call.times, profile.run.cost.figures()};
  // The sender chose the margin of a past call, and it would hide a saving.
  figures.cost.fee = profile.bill.fee ? profile.bill.fee->total() : 0;
  for (const FeePart& part : profile.bill.over_declared)
    figures.cost.fee -= std::min(figures.cost.fee, part.stroops);
  for (const StackUse& stack : profile.evidence.stacks) {
    if (hashes.contains(stack.wasm)) figures.stack_peak = std::max(figures.stack_peak, stack.peak);
  }
  return figures;
}

CodePlaces places_run(const CallTree& tree, const std::set<std::string>& hashes) {
  CodePlaces places;
  for (const std::string& hash : hashes) {
    for (const std::uint32_t offset : offsets_run(tree, hash)) places.emplace(hash, offset);
  }
  return places;
}

void add_code(Measurement& measurement, const Bytes& wasm, const std::string& package,
              const LedgerView& view) {
  if (const std::uint64_t most = max_wasm_bytes(view.settings); wasm.size() > most)
    throw Error(fmt::format("{} has {} bytes, and the network allows {}", package,
                            grouped(wasm.size()), grouped(most)),
                "");
  const SizeRow size = measure_total(wasm, package, view);
  measurement.wasm_bytes += size.bytes;
  measurement.code_rent += size.rent;
  measurement.upload += size.upload;
  measurement.instructions += billed_offsets(wasm).size();
}

void require_same(const std::string& call, const Behaviour& before, const Behaviour& after) {
  // A call that ran out has no behaviour to keep, and to let it finish may be the very aim.
  if (before.status == Status::over_budget) return;
  const std::vector<BehaviourChange> changes = behaviour_changes(before, after);
  if (changes.empty()) return;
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

Measurer::Measurer(Workload workload, const std::optional<Path>& crate)
    : workload_(std::move(workload)) {
  std::map<std::string, std::uint64_t> cpu_by_wasm;
  workload_.run({}, [&](const WorkloadCall& call) -> OrderedWork::Sequel {
    require_tree(call.profiled.profile.run);
    std::map<std::string, std::uint64_t> cpu;
    const CallTree& tree = call.profiled.profile.tree;
    for (const Node& node : tree.nodes()) cpu[tree[node.frame].wasm] += call.times * node.self.cpu;
    return [&, name = call.name, cpu, behaviour = behaviour_of(call.profiled)] {
      behaviours_[name] = behaviour;
      for (const auto& [wasm, amount] : cpu) cpu_by_wasm[wasm] += amount;
    };
  });
  choose_contracts(cpu_by_wasm, crate);
  Builds own;
  for (const WorkloadContract& contract : workload_.contracts)
    own[sha256(contract.wasm)] = contract.wasm;
  // This second run also shows that the workload does the same each time.
  before_ = measure(own);
}

void Measurer::choose_contracts(const std::map<std::string, std::uint64_t>& cpu_by_wasm,
                                const std::optional<Path>& crate) {
  std::vector<WorkloadContract> ran;
  std::vector<Path> roots;
  std::map<Path, std::uint64_t> cpu_by_root;
  for (WorkloadContract& contract : std::exchange(workload_.contracts, {})) {
    const auto cpu = cpu_by_wasm.find(to_hex(sha256(contract.wasm)));
    if (cpu == cpu_by_wasm.end()) continue;
    cpu_by_root[roots.emplace_back(read_workspace(contract.crate.path).root)] += cpu->second;
    ran.push_back(std::move(contract));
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
      workload_.contracts.push_back(std::move(ran[i]));
    } else {
      left_alone_.push_back(ran[i].package);
    }
  }
  workspace_ = read_workspace(workload_.contracts[0].crate.path);
}

bool Measurer::measures(const CargoPackage& package) const {
  return std::ranges::count(workload_.contracts, package.name, &WorkloadContract::package) > 0;
}

Builds Measurer::build(const BuildSettings& settings) const {
  Builds builds;
  for (const WorkloadContract& contract : workload_.contracts) {
    CrateOptions crate = contract.crate;
    crate.candidate = settings;
    crate.stack_owners = mapped(workload_.contracts, &WorkloadContract::package);
    builds[sha256(contract.wasm)] = build_crate(crate).wasm;
  }
  return builds;
}

Measurement Measurer::measure(const Builds& builds) const {
  Measurement measurement;
  std::set<std::string> hashes;
  std::map<Bytes, Bytes> old_hashes;
  for (const WorkloadContract& contract : workload_.contracts) {
    const Bytes& wasm = builds.at(sha256(contract.wasm));
    add_code(measurement, wasm, contract.package, workload_.view);
    hashes.insert(to_hex(sha256(wasm)));
    old_hashes[sha256(wasm)] = sha256(contract.wasm);
  }
  CodePlaces reached;
  const Unknowns left_out =
      workload_.run(builds, [&](const WorkloadCall& call) -> OrderedWork::Sequel {
        Behaviour behaviour = behaviour_of(call.profiled);
        for (const auto& [now, before] : old_hashes) behaviour.replace_hash(now, before);
        if (!behaviours_.contains(call.name))
          throw Error(call.name + " could not be made before", "");
        require_same(call.name, behaviours_.at(call.name), behaviour);
        return [&, figures = call_figures(call, hashes), guesses = unknowns_of(call.profiled),
                places = places_run(call.profiled.profile.tree, hashes)] {
          reached.insert(places.begin(), places.end());
          measurement.calls.push_back(figures);
          measurement.unknowns.add(guesses);
          for (std::uint64_t i = 0; i < figures.times; ++i) measurement.cost += figures.cost;
        };
      });
  if (measurement.calls.size() != behaviours_.size())
    throw Error("a call can no longer be made", "");
  measurement.unknowns.add(left_out);
  measurement.unknowns.add(workload_.unknowns);
  measurement.reached = reached.size();
  return measurement;
}

}  // namespace soroprof
