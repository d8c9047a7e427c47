// What one invocation cost, by call path. Replay fills it, and queries read it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "base/lists.h"
#include "model/cost.h"
#include "model/cost_type.h"
#include "model/frame.h"

namespace soroprof {

enum class FrameId : std::uint32_t {};
enum class NodeId : std::uint32_t { root };
enum class FileId : std::uint32_t { none };

template <typename Id>
constexpr std::size_t index_of(Id id) {
  return static_cast<std::size_t>(id);
}

inline constexpr std::uint32_t no_offset = UINT32_MAX;

struct SourceLine {
  FileId file = FileId::none;
  std::uint32_t line = 0;
  auto operator<=>(const SourceLine&) const = default;
};

// What tells a node from every other. In a replayed tree, two calls from one parent differ in
// `site`. Symbolizing replaces that with `at`: a function then has one node for each of its lines,
// and the calls that a line makes are beneath that node.
struct Edge {
  NodeId parent = NodeId::root;
  FrameId frame{};
  std::uint32_t site = no_offset;  // The code offset of the call, in the parent.
  SourceLine at{};                 // The line within this node's own function.
  bool operator==(const Edge&) const = default;
};

struct TypeCost {
  std::uint16_t type = 0;  // An index into Profile::cost_types.
  std::uint64_t count = 0;
  Cost cost;
  bool operator==(const TypeCost&) const = default;
};

struct InstructionCost {
  std::uint32_t offset = 0;
  Fuel fuel;
  bool operator==(const InstructionCost&) const = default;
};

// What the guest asked of its own allocator.
struct HeapUse {
  std::uint64_t allocations = 0;
  std::uint64_t bytes = 0;
  HeapUse& operator+=(const HeapUse& more) {
    return *this = {allocations + more.allocations, bytes + more.bytes};
  }
  bool operator==(const HeapUse&) const = default;
};

struct Node : Edge {
  std::uint64_t calls = 0;  // Not counted for an inlined function.
  Cost self;
  Fuel fuel;
  std::vector<TypeCost> types;        // The host's part of `self`.
  std::vector<InstructionCost> code;  // The guest's part.
  HeapUse heap;

  // What the host charged here under that cost type. It is all zeros if it charged nothing.
  [[nodiscard]] TypeCost charged_for(CostType type) const;
  // Adds the calls, the cost and the heap of `other`, and not its fuel.
  void add_costs(const Node& other);
  bool operator==(const Node&) const = default;
};

inline void add_type_cost(std::vector<TypeCost>& types, const TypeCost& more) {
  for (TypeCost& known : types) {
    if (known.type != more.type) continue;
    known.count += more.count;
    known.cost += more.cost;
    return;
  }
  types.push_back(more);
}

class CallTree {
 public:
  CallTree();

  FrameId intern(Frame frame);
  FileId intern_file(const SourceFile& file) { return static_cast<FileId>(files_(file)); }
  // The node on that edge, made on first use.
  NodeId enter(const Edge& edge);
  NodeId enter(NodeId parent, const Frame& frame) { return enter({parent, intern(frame)}); }
  // Makes a node here for each node of `other`, where `frames` stand for its frames, and returns
  // them in its order. It copies no costs, because callers differ in how they add up fuel.
  std::vector<NodeId> graft(const CallTree& other, const std::vector<FrameId>& frames,
                            NodeId under = NodeId::root);

  Node& operator[](NodeId id) { return nodes_[index_of(id)]; }
  const Node& operator[](NodeId id) const { return nodes_[index_of(id)]; }
  const Frame& operator[](FrameId id) const { return frames_[index_of(id)]; }
  const SourceFile& operator[](FileId id) const { return files_.items[index_of(id)]; }
  [[nodiscard]] const Frame& frame_of(NodeId id) const { return (*this)[(*this)[id].frame]; }
  [[nodiscard]] const Frame& caller_of(NodeId id) const { return frame_of((*this)[id].parent); }

  // Parents come before their children, and the root is first.
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
  [[nodiscard]] const std::vector<SourceFile>& files() const { return files_.items; }
  [[nodiscard]] std::vector<NodeId> ids() const;
  // From the root to `id`.
  [[nodiscard]] std::vector<NodeId> stack(NodeId id) const;
  // The sum of every node's own cost: the host's whole bill.
  [[nodiscard]] Cost total() const;

 private:
  struct Slot {
    Edge edge;
    NodeId node = NodeId::root;  // The root has no edge, so it marks a free slot.
  };

  Slot& slot_for(const Edge& edge);

  std::vector<Frame> frames_;
  std::unordered_multimap<std::size_t, FrameId> frames_by_hash_;
  Interner<SourceFile> files_;
  std::vector<Node> nodes_;
  // An open hash table, at most half full. A replay looks in it at every host call.
  std::vector<Slot> slots_;
};

}  // namespace soroprof
