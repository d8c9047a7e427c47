// What a change takes off the memory figure from protocol 28, when that is a peak. A VM's linear
// memory is given back as its call ends, and all other memory lasts. So calling a contract less
// often saves none of its linear memory, and shrinking one VM lowers the peak only until another VM
// sets it.
#pragma once

#include <map>
#include <vector>

#include "model/profile.h"

namespace soroprof {

// A node's own cost, less that of decoding entries. An entry is decoded once, however often it is
// used, so removing a repeated use does not save that cost.
Cost without_decoding(const Node& node);

// The bytes that some changes would save.
struct MemoryCut {
  double lasting = 0;
  double lasting_by_peak = 0;       // The part of those that was allocated before the peak.
  std::map<NodeId, double> linear;  // In each VM of a contract call.

  MemoryCut& operator+=(const MemoryCut& other);
};

class PeakMemory {
 public:
  // `contracts` has, for each node, the contract call that it is in. Both must outlive this.
  PeakMemory(const Profile& profile, const std::vector<NodeId>& contracts);

  // Adds that share of a node's own memory. For linear memory it is a share of each VM's.
  void add_to(MemoryCut& cut, NodeId id, double share) const;
  // The tree does not keep what was held at other moments than the peak, so this takes the most
  // that it can have been, and errs towards a smaller saving.
  [[nodiscard]] double saving_of(const MemoryCut& cut) const;

 private:
  [[nodiscard]] double linear_bytes(NodeId id) const;

  const CallTree& tree_;
  const std::vector<NodeId>& contracts_;
  double peak_;
  double lasting_ = 0;
  std::map<NodeId, double> linear_;  // By contract call, and for the root.
  NodeId at_peak_ = NodeId::root;    // The innermost call that held a VM at the peak.
};

}  // namespace soroprof
