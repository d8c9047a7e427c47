#include "query/functions.h"

#include <algorithm>

namespace soroprof {

void depth_first(const CallTree& tree, const std::function<void(NodeId)>& enter,
                 const std::function<void(NodeId)>& leave) {
  std::vector<std::vector<NodeId>> children(tree.nodes().size());
  for (const NodeId id : tree.ids()) {
    if (id != NodeId::root) children[index_of(tree[id].parent)].push_back(id);
  }
  std::vector<std::pair<NodeId, std::size_t>> open{{NodeId::root, 0}};
  enter(NodeId::root);
  while (!open.empty()) {
    auto& [id, visited] = open.back();
    if (visited == children[index_of(id)].size()) {
      leave(id);
      open.pop_back();
      continue;
    }
    const NodeId child = children[index_of(id)][visited++];
    enter(child);
    open.emplace_back(child, 0);
  }
}

std::vector<FunctionCost> function_costs(const Profile& profile) {
  const CallTree& tree = profile.tree;
  std::vector<FunctionCost> functions;
  std::map<Frame, std::size_t> by_frame;
  std::vector<std::size_t> function_of;  // By frame.
  for (Frame frame : tree.frames()) {
    if (frame.kind == FrameKind::host) frame.key.clear();
    const auto [place, added] = by_frame.try_emplace(frame, functions.size());
    if (added) functions.push_back({std::move(frame)});
    function_of.push_back(place->second);
  }
  std::vector<Cost> totals(tree.nodes().size());
  std::vector<std::size_t> depth(functions.size());
  const auto index = [&](NodeId id) { return function_of[index_of(tree[id].frame)]; };
  depth_first(
      tree, [&](NodeId id) { ++depth[index(id)]; },
      [&](NodeId id) {
        const Node& node = tree[id];
        const Cost total = totals[index_of(id)] += node.self;
        if (id != NodeId::root) totals[index_of(node.parent)] += total;
        FunctionCost& function = functions[index(id)];
        function.nodes.push_back(id);
        function.calls += node.calls;
        function.self += node.self;
        function.fuel += node.fuel;
        for (const TypeCost& type : node.types) add_type_cost(function.types, type);
        if (const std::string& key = tree[node.frame].key; !key.empty()) {
          function.keys[key].calls += node.calls;
          function.keys[key].cost += total;
        }
        if (--depth[index(id)] > 0) return;
        function.outermost.push_back(id);
        function.total += total;
      });
  // A phase that charged nothing did nothing that a reader could see.
  std::erase_if(functions, [](const FunctionCost& function) {
    return function.nodes.empty() || (function.frame.kind == FrameKind::phase &&
                                      function.total == Cost{} && !function.frame.is_fee);
  });
  std::ranges::stable_sort(functions, std::greater(),
                           [](const FunctionCost& function) { return function.self.cpu; });
  return functions;
}

MemoryUse memory_use(const Profile& profile) {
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

Fuel guest_fuel(const Profile& profile) {
  Fuel fuel;
  for (const Node& node : profile.tree.nodes()) fuel += node.fuel;
  return fuel;
}

std::uint64_t guest_cpu(const Profile& profile) {
  constexpr std::uint16_t wasm_insn_exec = 0;
  std::uint64_t cpu = guest_fuel(profile).billed * profile.cpu_per_fuel;
  for (const Node& node : profile.tree.nodes()) {
    for (const TypeCost& type : node.types) cpu += type.type == wasm_insn_exec ? type.cost.cpu : 0;
  }
  return cpu;
}

}  // namespace soroprof
