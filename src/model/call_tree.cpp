#include "model/call_tree.h"

#include <algorithm>
#include <span>
#include <utility>

namespace soroprof {

TypeCost Node::charged_for(CostType type) const {
  const auto found = std::ranges::find(types, index_of(type), &TypeCost::type);
  return found == types.end() ? TypeCost() : *found;
}

void Node::add_costs(const Node& other) {
  calls += other.calls;
  self += other.self;
  heap += other.heap;
  for (const TypeCost& type : other.types) add_type_cost(types, type);
}

CallTree::CallTree() {
  intern_file({});
  Node& root = nodes_.emplace_back();
  root.frame = intern(Frame::of_phase(Phase::root));
  root.calls = 1;
}

FrameId CallTree::intern(Frame frame) {
  std::size_t hash = frame.function + frame.line + index_of(frame.phase);
  // An address ends in its checksum.
  const std::string_view address = frame.contract;
  const std::string_view checksum =
      address.substr(address.size() - std::min<std::size_t>(address.size(), 8));
  for (const std::string_view text :
       {std::string_view(frame.name), checksum, std::string_view(frame.key.id)})
    hash = hash * 1'000'003 + (text.empty() ? 0 : std::hash<std::string_view>()(text));
  for (auto [same, end] = frames_by_hash_.equal_range(hash); same != end; ++same) {
    if ((*this)[same->second] == frame) return same->second;
  }
  frames_.push_back(std::move(frame));
  return frames_by_hash_.emplace(hash, static_cast<FrameId>(frames_.size() - 1))->second;
}

CallTree::Slot& CallTree::slot_for(const Edge& edge) {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  std::uint64_t hash = 0;
  for (const std::uint64_t part :
       {std::uint64_t{index_of(edge.parent)} << 32 | index_of(edge.frame),
        std::uint64_t{index_of(edge.at.file)} << 32 | (edge.site ^ edge.at.line)}) {
    hash = (hash ^ hash >> 32 ^ part) * golden_ratio;
  }
  for (std::size_t at = hash >> 32;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.node == NodeId::root || slot.edge == edge) return slot;
  }
}

[[gnu::flatten]] NodeId CallTree::enter(const Edge& edge) {
  if (2 * nodes_.size() > slots_.size()) {
    const std::size_t larger = std::max<std::size_t>(4 * slots_.size(), 64);
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(larger))) {
      if (slot.node != NodeId::root) slot_for(slot.edge) = slot;
    }
  }
  Slot& slot = slot_for(edge);
  if (slot.node == NodeId::root) {
    slot = {edge, static_cast<NodeId>(nodes_.size())};
    static_cast<Edge&>(nodes_.emplace_back()) = slot.edge;
  }
  return slot.node;
}

std::vector<NodeId> CallTree::graft(const CallTree& other, const std::vector<FrameId>& frames,
                                    NodeId under) {
  std::vector<NodeId> places{under};
  for (const Node& node : std::span(other.nodes_).subspan(1)) {
    places.push_back(enter({places[index_of(node.parent)],
                            frames[index_of(node.frame)],
                            node.site,
                            {intern_file(other[node.at.file]), node.at.line}}));
  }
  return places;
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

}  // namespace soroprof
