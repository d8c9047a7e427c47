// The one way in which costs are added up, whether by function, by line, by key or by phase.
#pragma once

#include <functional>

#include "model/call_tree.h"

namespace soroprof {

// Calls `enter` on each node before its children, and `leave` after them, without recursing.
void depth_first(const CallTree& tree, const std::function<void(NodeId)>& enter,
                 const std::function<void(NodeId)>& leave);

// By node, in the order in which they were made.
std::vector<std::vector<NodeId>> children_of(const CallTree& tree);

struct NodeGroup {
  std::vector<NodeId> nodes;  // Callees come before their callers.
  // Those with no other of its nodes above them, so that recursion is counted once in a total.
  std::vector<NodeId> outermost;
};

// `key_of` gives an optional key for a node. A node with none is in no group.
template <typename KeyOf>
auto group_by(const CallTree& tree, const KeyOf& key_of) {
  std::map<typename std::invoke_result_t<KeyOf, NodeId>::value_type, NodeGroup> groups;
  std::vector<NodeGroup*> open;
  std::unordered_map<NodeGroup*, std::size_t> depths;
  depth_first(
      tree,
      [&](NodeId id) {
        const auto key = key_of(id);
        ++depths[open.emplace_back(key ? &groups[*key] : nullptr)];
      },
      [&](NodeId id) {
        NodeGroup* group = open.back();
        open.pop_back();
        if (group == nullptr) return;
        group->nodes.push_back(id);
        if (--depths[group] == 0) group->outermost.push_back(id);
      });
  return groups;
}

// The sum of `values`, which has one for each node of the tree, over those nodes.
template <typename Value>
Value sum_over(const std::vector<NodeId>& nodes, const std::vector<Value>& values) {
  Value sum{};
  for (const NodeId id : nodes) sum += values[index_of(id)];
  return sum;
}

// Each node's own value plus those of all beneath it.
template <typename Own>
auto inclusive(const CallTree& tree, const Own& own) {
  const std::vector<Node>& nodes = tree.nodes();
  std::vector<std::invoke_result_t<Own, Node>> values(nodes.size());
  for (std::size_t index = nodes.size(); index-- > 0;) {
    values[index] += own(nodes[index]);
    if (index > 0) values[index_of(nodes[index].parent)] += values[index];
  }
  return values;
}

}  // namespace soroprof
