// Many calls, each made on its own code and on a new build, summed up. They are a contract's past
// calls, or those of a workload.
#pragma once

#include "analysis/coverage.h"
#include "tools/compare/compare_calls.h"
#include "workload/what_if/what_if.h"

namespace soroprof {

struct ReplayedCall {
  std::string transaction;
  std::uint32_t ledger = 0;
  std::string call;
  std::vector<BehaviourChange> behaviour;
  std::string remark;  // Why it was left out, or what else to know of it.
  bool rests_on_guess = false;
  std::string name;  // In a workload. Such a call has no transaction and no ledger.
};

struct EntryPointCost {
  std::uint64_t calls = 0;
  Cost before;
  Cost after;
};

struct UpgradeReplay {
  std::string contract;  // Empty for a workload.
  std::uint64_t replayed = 0;
  // Of those, the ones that failed on the chain, and were given what they need on both builds.
  std::uint64_t redeclared = 0;
  // The costs are of the calls that end in the same status: one that fails early is no saving.
  std::map<std::string, EntryPointCost> entry_points;
  Comparison costs;

  std::vector<ReplayedCall> differing;
  std::vector<ReplayedCall> outgrown;  // They do the same, but not within what they declared.
  std::vector<ReplayedCall> left_out;
  Unknowns unknowns;
  std::vector<Coverage> coverage;  // Of each new build.

  [[nodiscard]] Verdict verdict() const;
  // Nothing if it is unknown, even where the project accepts that.
  [[nodiscard]] std::optional<bool> is_same() const;
  void add_totals(const std::string& entry_point, const Cost& before, const Cost& after);
  // The rows come call by call with the totals, or else all at once from the sums of the calls.
  void take_rows(const Comparison& of_sums);
  void add_costs(const CostSummary& before, const CostSummary& after, const Comparison& changes);
  [[nodiscard]] EntryPointCost total() const;
};

}  // namespace soroprof
