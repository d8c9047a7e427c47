// What a workload costs on some builds, and whether it does the same on them.
#pragma once

#include "analysis/diff.h"
#include "project/cargo/cargo_workspace.h"

namespace soroprof {

struct WorkloadFigures {
  std::string name;
  std::uint64_t times = 0;  // 0 for a call whose behaviour counts, and not its cost.
  Cost cost;
  std::uint64_t stack_peak = 0;  // In the contracts that are built.
};

struct Measurement {
  std::vector<WorkloadFigures> calls;
  Cost cost;  // Summed over the calls.
  std::uint64_t wasm_bytes = 0;
  std::uint64_t code_rent = 0;
  std::uint64_t upload = 0;
  // Of the contracts' instructions, those that ran, and all.
  std::uint64_t reached = 0;
  std::uint64_t instructions = 0;
  Unknowns unknowns;  // Why the same behaviour here may not be the same on the network.

  [[nodiscard]] std::uint64_t code_cost() const { return code_rent + upload; }
  [[nodiscard]] std::uint64_t call_count() const;
  [[nodiscard]] double mean_fee() const {
    return static_cast<double>(cost.fee) / static_cast<double>(call_count());
  }
};

class Measurer {
 public:
  // Runs the loaded workload as it is. It keeps the contracts of one workspace: the one that the
  // workload names, or else the one whose code runs most. Throws an Error if none of them runs.
  explicit Measurer(Workload& workload);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  // Those that are built and measured. Each has a crate.
  [[nodiscard]] const std::vector<WorkloadContract>& contracts() const { return contracts_; }
  [[nodiscard]] const CargoWorkspace& workspace() const { return workspace_; }
  [[nodiscard]] const std::vector<std::string>& left_alone() const { return left_alone_; }
  [[nodiscard]] const Measurement& before() const { return before_; }

  [[nodiscard]] bool measures(const CargoPackage& package) const;

  // One for each contract. Throws an Error if Cargo fails.
  [[nodiscard]] Builds build(const BuildSettings& settings) const;
  // `builds` has one for each contract. Throws an Error that says why they will not do.
  [[nodiscard]] Measurement measure(const Builds& builds) const;

 private:
  void choose_contracts(const std::map<std::string, std::uint64_t>& cpu_by_wasm);
  void require_same_behaviour(const Aggregate& run) const;

  Workload& workload_;
  std::vector<WorkloadContract> contracts_;
  CargoWorkspace workspace_;
  std::vector<std::string> left_alone_;  // The packages of other workspaces.
  Aggregate as_it_is_;
  Measurement before_;
};

}  // namespace soroprof
