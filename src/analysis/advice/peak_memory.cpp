#include "analysis/advice/peak_memory.h"

#include <algorithm>

#include "model/cost_type.h"

namespace soroprof {

Cost without_decoding(const Node& node) {
  Cost cost = node.self;
  const Cost decoding = node.charged_for(CostType::val_deser).cost;
  for (const auto figure : {&Cost::cpu, &Cost::memory, &Cost::allocated})
    cost.*figure -= std::min(cost.*figure, decoding.*figure);
  return cost;
}

MemoryCut& MemoryCut::operator+=(const MemoryCut& other) {
  lasting += other.lasting;
  lasting_by_peak += other.lasting_by_peak;
  for (const auto& [contract, bytes] : other.linear) linear[contract] += bytes;
  return *this;
}

PeakMemory::PeakMemory(const Profile& profile, const std::vector<NodeId>& contracts)
    : tree_(profile.tree),
      contracts_(contracts),
      peak_(static_cast<double>(profile.run.cost.memory)) {
  for (const NodeId id : tree_.ids()) {
    const NodeId contract = contracts_[index_of(id)];
    double& linear = linear_[contract];
    if (tree_.frame_of(id).category != Category::linear_memory) {
      lasting_ += static_cast<double>(tree_[id].self.allocated);
      continue;
    }
    linear += linear_bytes(id);
    if (tree_[id].self.memory > 0) at_peak_ = std::max(at_peak_, contract);
  }
}

double PeakMemory::linear_bytes(NodeId id) const {
  const Cost& own = tree_[id].self;
  const std::uint64_t vms = std::max<std::uint64_t>(tree_[contracts_[index_of(id)]].calls, 1);
  return static_cast<double>(own.memory > 0 ? own.memory : own.allocated / vms);
}

void PeakMemory::add_to(MemoryCut& cut, NodeId id, double share) const {
  if (tree_.frame_of(id).category == Category::linear_memory) {
    cut.linear[contracts_[index_of(id)]] += share * linear_bytes(id);
    return;
  }
  const Cost own = without_decoding(tree_[id]);
  const double removed = share * static_cast<double>(own.allocated);
  const auto held = static_cast<double>(own.memory);
  // If the peak is in a node's last call, every call that the change removes came before it.
  const bool only_its_last_is_later =
      (own.allocated - own.memory) * tree_[id].calls <= own.allocated;
  cut.lasting += removed;
  cut.lasting_by_peak += only_its_last_is_later ? std::min(removed, held) : share * held;
}

double PeakMemory::saving_of(const MemoryCut& cut) const {
  // The linear memory of a call and of all its callers, and how much of that goes.
  struct Chain {
    double held = 0;
    double gone = 0;
  };
  std::map<NodeId, Chain> chains;
  double highest = 0;
  for (const auto& [contract, linear] : linear_) {
    Chain chain = chains[contracts_[index_of(tree_[contract].parent)]];
    chain.held += linear;
    if (const auto own = cut.linear.find(contract); own != cut.linear.end())
      chain.gone += own->second;
    chains[contract] = chain;
    const double by_peak = peak_ - (contract == at_peak_ ? cut.lasting_by_peak : 0);
    const double by_all_that_lasts = chain.held + lasting_ - cut.lasting;
    highest = std::max(highest, std::min(by_peak, by_all_that_lasts) - chain.gone);
  }
  return std::max(0.0, peak_ - highest);
}

}  // namespace soroprof
