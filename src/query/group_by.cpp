#include "query/group_by.h"

namespace soroprof {

std::vector<std::vector<NodeId>> children_of(const CallTree& tree) {
  std::vector<std::vector<NodeId>> children(tree.nodes().size());
  for (const NodeId id : tree.ids()) {
    if (id != NodeId::root) children[index_of(tree[id].parent)].push_back(id);
  }
  return children;
}

void depth_first(const CallTree& tree, const std::function<void(NodeId)>& enter,
                 const std::function<void(NodeId)>& leave) {
  const std::vector<std::vector<NodeId>> children = children_of(tree);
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

}  // namespace soroprof
