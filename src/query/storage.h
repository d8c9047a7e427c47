// What the tree shows of each key of the footprint.
#pragma once

#include <optional>

#include "model/profile.h"

namespace soroprof {

struct KeyUse {
  std::size_t index = 0;  // In the bill's keys.
  // Empty for accounts, trustlines and nonces, which the host reaches with no call that is logged.
  // soroban-sdk's `get` asks whether the key is there and then reads it: that is one read.
  std::optional<std::uint64_t> reads;
  std::optional<std::uint64_t> writes;
  // Empty for those same keys from protocol 28, when an entry is decoded at its first use.
  std::optional<std::uint64_t> decode_cpu = 0;
  // The nodes that touch the key, in the order in which they first ran, and then those of its fees.
  std::vector<NodeId> nodes;
  // The first node to read, to write and to extend it. The root stands for none.
  NodeId reader = NodeId::root;
  NodeId writer = NodeId::root;
  NodeId extender = NodeId::root;
};

std::vector<KeyUse> storage_uses(const ProfileData& profile);

// The source lines that those nodes are charged to, each once.
std::vector<SourceLine> source_lines_of(const CallTree& tree, const std::vector<NodeId>& charged,
                                        const std::vector<NodeId>& nodes);
std::vector<std::string> lines_of(const Profile& profile, const std::vector<NodeId>& charged,
                                  const std::vector<NodeId>& nodes);

}  // namespace soroprof
