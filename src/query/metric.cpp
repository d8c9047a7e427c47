#include "query/metric.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/cost_type.h"
#include "query/group_by.h"

namespace soroprof {
namespace {

constexpr Metric metrics[] = {
    {"cpu", "CPU instructions", "count",
     [](const ProfileData&, const Node& node) { return node.self.cpu; }, &Cost::cpu, Resource::cpu},
    {"memory", "bytes of memory", "bytes",
     [](const ProfileData&, const Node& node) { return node.self.memory; }, &Cost::memory,
     Resource::memory},
    {"fee", "stroops", "count", [](const ProfileData&, const Node& node) { return node.self.fee; },
     &Cost::fee, Resource::fee},
    // The host charges each of its allocations, and linear memory too, as MemAlloc.
    {"allocations", "allocations", "count",
     [](const ProfileData&, const Node& node) {
       return node.charged_for(CostType::mem_alloc).count + node.heap.allocations;
     }},
    {"allocation-bytes", "bytes in allocations", "bytes",
     [](const ProfileData&, const Node& node) {
       return node.charged_for(CostType::mem_alloc).cost.allocated + node.heap.bytes;
     }},
    {"allocated", "bytes of memory ever charged", "bytes",
     [](const ProfileData&, const Node& node) { return node.self.allocated; }},
    {"wasted", "CPU instructions billed but never run", "count",
     [](const ProfileData& profile, const Node& node) {
       return (node.fuel.billed - node.fuel.executed) * profile.cpu_per_fuel;
     }},
    {"host-calls", "host calls", "count",
     [](const ProfileData& profile, const Node& node) {
       const Frame& frame = profile.tree[node.frame];
       const bool is_call =
           frame.kind == FrameKind::host && frame.category != Category::linear_memory;
       return is_call ? node.calls : 0;
     }},
};

}  // namespace

constinit const std::span<const Metric, 3> cost_metrics = std::span(metrics).first<3>();

const Metric& cost_metric_named(std::string_view name) {
  for (const Metric& metric : cost_metrics) {
    if (metric.name == name) return metric;
  }
  throw Error(fmt::format("runs cannot be compared by '{}'", name), "Use cpu, memory or fee.");
}

std::span<const Metric> all_metrics() { return metrics; }

const Metric& metric_named(std::string_view name) {
  std::vector<std::string> names;
  for (const Metric& metric : metrics) {
    if (metric.name == name) return metric;
    names.emplace_back(metric.name);
  }
  throw Error(fmt::format("there is no metric '{}'", name),
              "Use one of " + joined(names, ", ") + ".");
}

bool is_known(const ProfileData& profile, const Metric& metric) {
  return metric.name != std::string_view("wasted") || profile.run.knows_what_ran();
}

std::uint64_t total_of(const ProfileData& profile, const Metric& metric) {
  return inclusive_values(profile, metric).front();
}

std::vector<std::uint64_t> inclusive_values(const ProfileData& profile, const Metric& metric) {
  return inclusive(profile.tree, [&](const Node& node) { return metric.own(profile, node); });
}

}  // namespace soroprof
