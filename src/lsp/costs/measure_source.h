// An editor's requests: what each line costs, and the fixes that are mechanical.
#pragma once

#include "lsp/costs/source_costs.h"
#include "workload/choice/choice.h"

namespace soroprof {

struct SourceCostsRequest {
  Path folder;  // That has the workspace, its scenario, or both.
  // At most one of these. With none, it is the folder's soroprof.toml, or else the tests.
  std::optional<Path> scenario;
  std::optional<Path> trace;
  std::optional<std::string> store;
  bool uses_tests = false;

  std::optional<std::string>
      baseline;  // By default the one that `--check` uses, or else the previous run.

  std::vector<std::string> features;
  bool all_features = false;
  bool no_default_features = false;
  bool skips_growth = false;

  // For a trace or a store, this is the workspace whose source they are shown on.
  [[nodiscard]] WorkloadChoice choice() const;
  // Throws an Error if some of it would have no effect.
  void require_one_meaning() const;
  // Empty unless the workload is a scenario.
  [[nodiscard]] std::optional<Path> scenario_file() const;
  bool operator==(const SourceCostsRequest&) const = default;
};

// The nearest folder with a scenario, from `start` up to `top`, or else the last with a Cargo.toml.
std::optional<Path> workload_folder(const Path& start, const Path& top);
// False for a Rust workspace that has nothing to do with Soroban.
bool has_contracts(const SourceCostsRequest& request);
SourceFiles files_behind(const SourceCostsRequest& request);

// Those of the last time that it was measured. It runs no other program.
std::optional<SourceCosts> cached_source_costs(const SourceCostsRequest& request);

struct MeasuredSource {
  SourceCosts costs;
  std::unique_ptr<Workload> workload;  // It is loaded. Calls of the past have none.
};

// Builds, runs the workload, and writes the pages. It throws Cancelled if `files` change meanwhile.
MeasuredSource measure_source(const SourceCostsRequest& request, const SourceFiles& files);

}  // namespace soroprof
