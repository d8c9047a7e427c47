#include "query/functions.h"

#include <algorithm>

#include "model/cost_type.h"

namespace soroprof {

std::vector<FunctionId> functions_by_frame(const CallTree& tree) {
  std::map<Frame, FunctionId> known;
  std::vector<FunctionId> functions;
  for (Frame frame : tree.frames()) {
    if (frame.kind == FrameKind::host) frame.key = {};
    if (!frame.is_nameless()) frame.function = 0;
    functions.push_back(
        known.try_emplace(frame, static_cast<FunctionId>(functions.size())).first->second);
  }
  return functions;
}

std::vector<FunctionCost> function_costs(const ProfileData& profile) {
  const CallTree& tree = profile.tree;
  const std::vector<FunctionId> ids = functions_by_frame(tree);
  const std::vector<Cost> totals = inclusive(tree, [](const Node& node) { return node.self; });
  std::vector<FunctionCost> functions;
  for (auto& [id, group] : group_by(
           tree, [&](NodeId node) { return std::optional(ids[index_of(tree[node].frame)]); })) {
    FunctionCost function{std::move(group), tree.frames()[index_of(id)]};
    function.total = sum_over(function.outermost, totals);
    // A phase that charged nothing did nothing that a reader could see.
    if (function.frame.kind == FrameKind::phase && !function.frame.is_fee() &&
        function.total == Cost{.fee = function.total.fee})
      continue;
    for (const NodeId each : function.nodes) {
      const Node& node = tree[each];
      function.calls += node.calls;
      function.self += node.self;
      function.fuel += node.fuel;
      for (const TypeCost& type : node.types) add_type_cost(function.types, type);
      if (const StorageKey& key = tree[node.frame].key; !key.empty()) {
        function.keys[key].calls += node.calls;
        function.keys[key].cost += totals[index_of(each)];
      }
    }
    functions.push_back(std::move(function));
  }
  std::ranges::stable_sort(functions, std::greater(),
                           [](const FunctionCost& function) { return function.self.cpu; });
  return functions;
}

MemoryUse memory_use(const ProfileData& profile) {
  MemoryUse use;
  for (const Node& node : profile.tree.nodes()) {
    switch (profile.tree[node.frame].category) {
      case Category::linear_memory: use.linear += node.self.memory; break;
      case Category::vm: use.vm += node.self.memory; break;
      case Category::entries:
      case Category::storage: use.ledger_entries += node.self.memory; break;
      case Category::unknown: use.unknown += node.self.memory; break;
      default: use.host_objects += node.self.memory;
    }
  }
  return use;
}

Fuel guest_fuel(const ProfileData& profile) {
  Fuel fuel;
  for (const Node& node : profile.tree.nodes()) {
    fuel += node.fuel;
    if (profile.tree[node.frame].phase != Phase::folded_paths) continue;
    const std::uint64_t folded = node.charged_for(CostType::wasm_insn_exec).count;
    fuel += {folded, folded};
  }
  return fuel;
}

std::uint64_t guest_cpu(const ProfileData& profile) {
  std::uint64_t cpu = 0;
  for (const Node& node : profile.tree.nodes()) {
    cpu += node.fuel.billed * profile.cpu_per_fuel;
    cpu += node.charged_for(CostType::wasm_insn_exec).cost.cpu;
  }
  return cpu;
}

}  // namespace soroprof
