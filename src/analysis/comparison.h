// What changed between two runs. Metered cost is deterministic, so every difference is real.
#pragma once

#include <optional>
#include <set>

#include "query/cost_summary.h"
#include "query/metric.h"

namespace soroprof {

// After minus before.
inline std::int64_t delta_of(std::uint64_t before, std::uint64_t after) {
  return static_cast<std::int64_t>(after - before);
}

struct RowChange {
  std::optional<CostRow> before;  // Empty for a row that is new.
  std::optional<CostRow> after;   // Empty for one that was removed.

  [[nodiscard]] const CostRow& row() const { return after ? *after : *before; }
  [[nodiscard]] Cost cost_before() const { return before ? before->cost : Cost(); }
  [[nodiscard]] Cost cost_after() const { return after ? after->cost : Cost(); }
  [[nodiscard]] std::int64_t delta(const Metric& metric) const {
    return delta_of(cost_before().*metric.of, cost_after().*metric.of);
  }
};
using RowChanges = std::vector<RowChange>;

struct ResourceChange {
  Resource resource{};
  std::uint64_t before = 0;
  std::uint64_t after = 0;
};

inline constexpr const char* whole_guest_name = "all guest code";

struct Comparison {
  std::vector<ResourceChange> resources;  // Those that both runs have: CPU, memory and fee first.
  // These include the rows that did not change. The changes of the phases sum to the change of the
  // total, and so do those of the functions.
  RowChanges phases;
  RowChanges functions;
  RowChanges lines;
  RowChanges keys;

  // Contracts with source lines on one side only. Their guest code is one row, and has no lines.
  std::set<ContractLabel> merged_contracts;
  // Names that the two runs give to different sets of contracts. All the contracts with such a name
  // are compared as one.
  std::set<std::string> merged_namesakes;
  std::vector<std::string> conflicts;  // Why the totals do not measure a change of code.
  std::vector<std::string> warnings;   // Why the parts need care.

  [[nodiscard]] bool has_changes() const;
};

// It has rows only if both have.
Comparison compare_costs(CostSummary before, CostSummary after);

// The rows that changed in that metric, the largest change first.
RowChanges ranked_changes(RowChanges rows, const Metric& metric);

}  // namespace soroprof
