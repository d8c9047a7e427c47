// A contract's past calls, each replayed on a new build, and summed up.
#pragma once

#include "features/compare/call_comparison.h"

namespace soroprof {

struct ReplayedCall {
  std::string transaction;
  std::uint32_t ledger = 0;
  std::string call;
  std::vector<BehaviourChange> behaviour;
  std::string remark;  // Why it was left out, or what else to know of it.
};

struct EntryPointCost {
  std::uint64_t calls = 0;
  Cost before;
  Cost after;
};

struct UpgradeReplay {
  std::string contract;
  std::uint64_t replayed = 0;
  // Of those, the ones that failed on the chain, and were given what they need on both builds.
  std::uint64_t redeclared = 0;
  // The costs are of the calls that end in the same status: one that fails early is no saving.
  std::map<std::string, EntryPointCost> entry_points;
  Comparison costs;

  std::vector<ReplayedCall> differing;
  std::vector<ReplayedCall> outgrown;  // They do the same, but not within what they declared.
  std::vector<ReplayedCall> left_out;

  void add_costs(const CallComparison& call);
  [[nodiscard]] EntryPointCost total() const;
};

}  // namespace soroprof
