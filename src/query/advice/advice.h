// What to change, by the cost at stake. docs/bill.md lists the kinds.
#pragma once

#include <string>
#include <vector>

#include "model/profile.h"

namespace soroprof {

struct Advice {
  std::string kind;  // Stable, for programs: "repeated_read".
  std::string title;
  std::string finding;
  std::string change;
  std::vector<NodeId> nodes;
  std::uint64_t cpu = 0;
  std::uint64_t stroops = 0;  // With the fee for that CPU.
  bool at_most = true;        // Otherwise it is a measured cost, or a measured saving.
  std::string line;
  bool has_line =
      true;  // Not for a whole module: the line that happens to call it is not at fault.
};

// The costliest first. What is under 1% of both the CPU and the fee is left out.
std::vector<Advice> advice_for(const Profile& profile);

}  // namespace soroprof
