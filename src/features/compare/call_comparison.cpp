#include "features/compare/call_comparison.h"

namespace soroprof {
namespace {

class Overlay {
 public:
  explicit Overlay(const Comparison& costs) : costs_(costs) {}

  void add(const Profile& profile, std::optional<CostRow> RowChange::*row_side,
           std::optional<Cost> PathChange::*side) {
    std::map<decltype(CostRow().identity()), std::size_t> functions;
    for (std::size_t i = 0; i < costs_.functions.size(); ++i) {
      if (const auto& row = costs_.functions[i].*row_side) functions.emplace(row->identity(), i);
    }
    const CallTree& tree = profile.tree;
    const CostRows rows = frame_rows(profile);
    std::vector<std::size_t> path_of(tree.nodes().size());
    for (const NodeId id : tree.ids()) {
      CostRow row = rows[index_of(tree[id].frame)];
      if (costs_.merged_namesakes.contains(row.contract.name)) row.contract.qualifier.clear();
      const bool is_merged =
          tree.frame_of(id).is_guest_code() && costs_.merged_contracts.contains(row.contract);
      if (is_merged) row = {.contract = row.contract, .name = whole_guest_name};
      const std::size_t function = functions.at(row.identity());
      const std::size_t parent = path_of[index_of(tree[id].parent)];
      if (paths.empty()) paths.push_back({0, function});
      const bool stays = id == NodeId::root || (is_merged && paths[parent].function == function);
      const std::size_t path = path_of[index_of(id)] = stays ? parent : enter(parent, function);
      std::optional<Cost>& cost = paths[path].*side;
      cost = cost.value_or(Cost()) += own_cost(tree, id);
    }
  }

  std::vector<PathChange> paths;

 private:
  std::size_t enter(std::size_t parent, std::size_t function) {
    const auto [place, added] = known_.try_emplace({parent, function}, paths.size());
    if (added) paths.push_back({parent, function});
    return place->second;
  }

  const Comparison& costs_;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> known_;
};

}  // namespace

std::vector<PathChange> changed_paths(const Profile& before, const Profile& after,
                                      const Comparison& costs) {
  Overlay overlay(costs);
  overlay.add(before, &RowChange::before, &PathChange::before);
  overlay.add(after, &RowChange::after, &PathChange::after);
  return std::move(overlay.paths);
}

}  // namespace soroprof
