#include "query/lines.h"

#include <algorithm>

#include "query/group_by.h"

namespace soroprof {

std::vector<NodeId> charged_lines(const CallTree& tree) {
  std::vector<NodeId> lines(tree.nodes().size(), NodeId::root);
  for (const NodeId id : tree.ids()) {
    const Node& node = tree[id];
    const Frame& frame = tree[node.frame];
    // A Wasm contract's costs are never charged to its caller's line. An asset contract has no
    // source, so its costs are.
    const bool starts_afresh = frame.kind == FrameKind::contract && !frame.wasm.empty();
    NodeId& line = lines[index_of(id)];
    line = starts_afresh ? NodeId::root : lines[index_of(node.parent)];
    const bool below_author = line != NodeId::root && !tree.frame_of(line).library;
    if (node.at.line != 0 && !(frame.library && below_author)) line = id;
  }
  return lines;
}

std::vector<LineCost> line_costs(const ProfileData& profile, const Metric& metric) {
  const CallTree& tree = profile.tree;
  const std::vector<NodeId> charged = charged_lines(tree);
  const std::vector<std::uint64_t> totals = inclusive_values(profile, metric);
  const auto line_of = [&](NodeId id) {
    const NodeId line = charged[index_of(id)];
    return line == NodeId::root ? std::nullopt : std::optional(tree[line].at);
  };
  std::vector<LineCost> lines;
  for (const auto& [at, group] : group_by(tree, line_of)) {
    LineCost cost{.at = at,
                  .function = tree[group.outermost.front()].frame,
                  .total = sum_over(group.outermost, totals)};
    for (const NodeId id : group.nodes)
      (tree.frame_of(id).is_guest_code() ? cost.guest : cost.host) += metric.own(profile, tree[id]);
    if (cost.total > 0) lines.push_back(cost);
  }
  std::ranges::stable_sort(lines, std::greater(), &LineCost::own);
  return lines;
}

std::uint64_t fuel_with_lines(const ProfileData& profile) {
  const std::vector<NodeId> charged = charged_lines(profile.tree);
  std::uint64_t fuel = 0;
  for (const NodeId id : profile.tree.ids()) {
    if (charged[index_of(id)] != NodeId::root) fuel += profile.tree[id].fuel.billed;
  }
  return fuel;
}

}  // namespace soroprof
