#include "query/metric.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "model/cost_type.h"

namespace soroprof {
namespace {

// Linear memory is among them.
TypeCost host_allocations(const Node& node) {
  constexpr auto mem_alloc = static_cast<std::uint16_t>(CostType::mem_alloc);
  const auto found = std::ranges::find(node.types, mem_alloc, &TypeCost::type);
  return found == node.types.end() ? TypeCost() : *found;
}

constexpr Metric metrics[] = {
    {"cpu", "CPU instructions", "count",
     [](const Profile&, const Node& node) { return node.self.cpu; }},
    {"memory", "bytes of memory", "bytes",
     [](const Profile&, const Node& node) { return node.self.memory; }},
    {"fee", "stroops", "count", [](const Profile&, const Node& node) { return node.fee; }},
    {"allocations", "allocations", "count",
     [](const Profile&, const Node& node) {
       return host_allocations(node).count + node.heap.allocations;
     }},
    {"allocation-bytes", "bytes in allocations", "bytes",
     [](const Profile&, const Node& node) {
       return host_allocations(node).cost.allocated + node.heap.bytes;
     }},
    {"allocated", "bytes of memory ever charged", "bytes",
     [](const Profile&, const Node& node) { return node.self.allocated; }},
    {"wasted", "CPU instructions billed but never run", "count",
     [](const Profile& profile, const Node& node) {
       return (node.fuel.billed - node.fuel.executed) * profile.cpu_per_fuel;
     }},
    {"host-calls", "host calls", "count",
     [](const Profile& profile, const Node& node) {
       const Frame& frame = profile.tree[node.frame];
       const bool is_call =
           frame.kind == FrameKind::host && frame.category != Category::linear_memory;
       return is_call ? node.calls : 0;
     }},
};

}  // namespace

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

bool is_known(const Profile& profile, const Metric& metric) {
  return metric.name != "wasted" || profile.run.knows_what_ran();
}

std::uint64_t total_of(const Profile& profile, const Metric& metric) {
  return inclusive_values(profile, metric).front();
}

std::vector<std::uint64_t> inclusive_values(const Profile& profile, const Metric& metric) {
  const std::vector<Node>& nodes = profile.tree.nodes();
  std::vector<std::uint64_t> values(nodes.size());
  for (std::size_t index = nodes.size(); index-- > 0;) {
    values[index] += metric.own(profile, nodes[index]);
    if (index > 0) values[index_of(nodes[index].parent)] += values[index];
  }
  return values;
}

}  // namespace soroprof
