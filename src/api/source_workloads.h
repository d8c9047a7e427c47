// Runs an editor's workload: a scenario, the tests, a trace or a store's traffic.
#pragma once

#include "api/source_costs.h"
#include "tools/gate/suite.h"
#include "tools/source_costs/source_costs_builder.h"

namespace soroprof {

struct SourceWorkload {
  SourceCostsBuilder builder;
  Suite suite;  // Empty for calls of the past, which an edit does not change.
  std::map<std::string, std::function<std::string()>> pages;  // Each draws a call's.
};

SourceWorkload run_workload(const SourceCostsRequest& request, const Task& task);

}  // namespace soroprof
