// soroban-sdk turns a variant of an enum into a vector that starts with its name, each time that it
// is used as a key. A replayed tree shows that without any symbols: a call that only makes a symbol
// and a vector, and then one that uses such a key.
#include <algorithm>

#include "engine/profiler/evidence.h"
#include "query/group_by.h"
#include "stellar/structures.h"

namespace soroprof {
namespace {

// What a node and those beneath it do.
struct Work {
  std::uint64_t cpu = 0;
  std::uint64_t vectors = 0;
  std::uint64_t symbols = 0;
  std::uint64_t accesses = 0;
  std::uint64_t other_objects = 0;
  std::uint64_t other_calls = 0;

  Work& operator+=(const Work& more) {
    return *this = {cpu + more.cpu,
                    vectors + more.vectors,
                    symbols + more.symbols,
                    accesses + more.accesses,
                    other_objects + more.other_objects,
                    other_calls + more.other_calls};
  }
  [[nodiscard]] bool only_converts() const {
    return vectors + symbols > 0 && accesses + other_objects + other_calls == 0;
  }
};

Work own_work(const CallTree& tree, const Node& node) {
  const Frame& frame = tree[node.frame];
  Work work{node.self.cpu};
  if (frame.kind != FrameKind::host || !tree.frame_of(node.parent).is_guest_code()) return work;
  if (frame.name == "vec_new_from_linear_memory") {
    work.vectors = node.calls;
  } else if (frame.name == "symbol_new_from_linear_memory") {
    work.symbols = node.calls;
  } else if (frame.access() != StorageAccess::none) {
    work.accesses = node.calls;
  } else {
    (frame.category == Category::objects ? work.other_objects : work.other_calls) = node.calls;
  }
  return work;
}

// The number of items, if the key is a vector that starts with a symbol.
std::size_t variant_length(const StorageKey& key) {
  if (key.contract.empty() || key.id.empty()) return 0;
  const auto value = xdr::decode<Value>(key.id);
  return value.head().is(ValueKind::symbol) ? value.items.size() : 0;
}

class ConversionFinder {
 public:
  explicit ConversionFinder(const CallTree& tree)
      : tree_(tree),
        work_(inclusive(tree, [&](const Node& node) { return own_work(tree, node); })),
        children_(children_of(tree)) {}

  std::vector<KeyConversion> find() && {
    for (const NodeId id : tree_.ids()) {
      if (tree_.frame_of(id).is_guest_code() && work_[index_of(id)].accesses > 0) look_within(id);
    }
    return mapped(found_, [](const auto& item) { return item.second; });
  }

 private:
  // Children are in the order in which they first ran. A key is converted before its value is.
  void look_within(NodeId function) {
    Work conversion;
    for (const NodeId id : children_[index_of(function)]) {
      const Work& work = work_[index_of(id)];
      if (work.only_converts() && conversion.vectors == 0) conversion += work;
      if (work.accesses > 0 && work.vectors + work.other_calls == 0 && conversion.vectors > 0)
        share_out(conversion, id);
      if (work.accesses + work.other_calls > 0) conversion = {};
    }
  }

  // One place in the code may use several keys in turn.
  void share_out(const Work& conversion, NodeId user) {
    std::vector<NodeId> open = children_[index_of(tree_[user].parent)];
    std::erase_if(open, [&](NodeId id) { return tree_[id].site != tree_[user].site; });
    std::map<StorageKey, std::uint64_t> uses;
    std::uint64_t all = 0;
    while (!open.empty()) {
      const NodeId id = open.back();
      open.pop_back();
      const Frame& frame = tree_.frame_of(id);
      if (frame.is_guest_code()) append(open, children_[index_of(id)]);
      if (frame.access() == StorageAccess::none) continue;
      uses[frame.key] += tree_[id].calls;
      all += tree_[id].calls;
    }
    for (const auto& [key, count] : uses) {
      if (variant_length(key) == 0) continue;
      KeyConversion& sum =
          found_.try_emplace(key, KeyConversion{key, variant_length(key) > 1}).first->second;
      sum.count += conversion.vectors * count / all;
      sum.cpu += conversion.cpu * count / all;
    }
  }

  const CallTree& tree_;
  std::vector<Work> work_;
  std::vector<std::vector<NodeId>> children_;
  std::map<StorageKey, KeyConversion> found_;
};

}  // namespace

std::vector<KeyConversion> find_key_conversions(const CallTree& tree) {
  const auto is_variant = [](const Frame& frame) { return variant_length(frame.key) > 0; };
  if (std::ranges::none_of(tree.frames(), is_variant)) return {};
  return ConversionFinder(tree).find();
}

}  // namespace soroprof
