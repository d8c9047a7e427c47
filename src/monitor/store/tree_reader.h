// Stored trees, added up or split by function, and named with the symbols that there are now.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "monitor/store/catalog.h"
#include "monitor/store/packed_tree.h"

namespace soroprof {

using TreeCounts = std::map<StoredId, std::uint64_t>;

// A row's id is a hash of its contents, so the rows that are cached here never go out of date.
class TreeReader {
 public:
  explicit TreeReader(StoreCatalog& catalog) : database_(catalog.database()), catalog_(catalog) {}

  // The exact sum of the trees, each multiplied by its count. Only `cost` and `folded` are set in
  // its `run`.
  Profile sum(const TreeCounts& counts);
  // A table that covers those trees. It stays valid until the next call.
  const FunctionTable& functions(const TreeCounts& counts);

 private:
  struct MergedTree;
  // A range of a tree's numbers that belongs to one function: either a node's own CPU, or the fuel
  // of some instructions.
  struct Term {
    std::uint32_t first = 0;
    std::uint32_t count = 0;  // Of instructions; 0 for a node's own CPU.
    std::uint32_t function = 0;
  };
  using VisitTree = std::function<void(StoredId tree, StoredId layout, const TreeValues&)>;

  void forget_if_large();
  std::vector<StoredId> load_layouts_of(const SqlValues& trees);
  void load_stacks(const std::vector<StoredId>& layouts);
  void for_each_tree(const SqlValues& trees, const VisitTree& visit);
  NodeId node_for(StoredId stack, MergedTree& merged);
  void add_layout(StoredId layout, const TreeValues& values, MergedTree& merged);
  std::vector<std::uint32_t> functions_by_node(const CallTree& tree);
  void find_terms(const std::vector<StoredId>& layouts);
  std::size_t function_for(const Frame& frame);
  std::size_t track(TrackedFunction function);

  Database& database_;
  StoreCatalog& catalog_;
  std::unordered_map<StoredId, Frame> frames_;
  std::unordered_map<StoredId, StoredStack> stacks_;
  std::unordered_map<StoredId, TreeLayout> layouts_;

  // These depend on the symbols.
  std::uint64_t symbols_revision_ = 0;
  FunctionTable table_;
  std::map<std::tuple<std::string, FrameKind, std::string>, std::size_t> function_ids_;
  std::unordered_map<StoredId, std::vector<Term>> terms_;
};

}  // namespace soroprof
