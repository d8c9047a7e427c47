#include "profile/call_tree.h"

#include <algorithm>

namespace soroprof {

void add_type_cost(std::vector<TypeCost>& types, const TypeCost& more) {
  const auto found = std::ranges::find(types, more.type, &TypeCost::type);
  if (found == types.end()) return types.push_back(more);
  found->count += more.count;
  found->cost += more.cost;
}

CallTree::CallTree() {
  Node& root = nodes_.emplace_back();
  root.frame = intern({.name = std::string(root_frame_name)});
  root.calls = 1;
}

FrameId CallTree::intern(const Frame& frame) {
  const auto [place, added] = frame_ids_.try_emplace(frame, static_cast<FrameId>(frames_.size()));
  if (added) frames_.push_back(frame);
  return place->second;
}

FileId CallTree::intern_file(const std::string& path) {
  const auto [place, added] = file_ids_.try_emplace(path, static_cast<FileId>(files_.size()));
  if (added) files_.push_back(path);
  return place->second;
}

NodeId CallTree::enter(const Edge& edge) {
  const auto [place, added] = node_ids_.try_emplace(edge, static_cast<NodeId>(nodes_.size()));
  if (added) static_cast<Edge&>(nodes_.emplace_back()) = edge;
  return place->second;
}

std::vector<NodeId> CallTree::ids() const {
  std::vector<NodeId> all(nodes_.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<NodeId>(i);
  return all;
}

std::vector<NodeId> CallTree::stack(NodeId id) const {
  std::vector<NodeId> path{id};
  while (path.back() != NodeId::root) path.push_back((*this)[path.back()].parent);
  std::ranges::reverse(path);
  return path;
}

Cost CallTree::total() const {
  Cost sum;
  for (const Node& node : nodes_) sum += node.self;
  return sum;
}

std::size_t CallTree::EdgeHash::operator()(const Edge& edge) const {
  std::size_t hash = index_of(edge.parent);
  for (const std::size_t part : {index_of(edge.frame), std::size_t{edge.site},
                                 index_of(edge.at.file), std::size_t{edge.at.line}}) {
    hash = hash * 1'000'003 + part;
  }
  return hash;
}

}  // namespace soroprof
