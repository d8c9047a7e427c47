// Runs an editor's workload: a scenario, the tests, a trace or a store's traffic.
#pragma once

#include "lsp/costs/measure_source.h"
#include "lsp/costs/source_costs_builder.h"

namespace soroprof {

struct SourceWorkload {
  SourceCostsBuilder builder;
  // These three are empty for calls of the past, which an edit does not change.
  std::unique_ptr<Workload> loaded;
  Aggregate measured;
  Path suite;  // The workload's path, which says where its baselines are.
  std::map<std::string, std::function<std::string()>> pages;  // Each draws a call's.
};

SourceWorkload run_workload(const SourceCostsRequest& request);

}  // namespace soroprof
