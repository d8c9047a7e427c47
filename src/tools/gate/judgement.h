// Holds a suite's calls and code against its baseline, and against the limits that are set on them.
#pragma once

#include "analysis/diff.h"
#include "formats/baseline/baseline.h"

namespace soroprof {

// Sentences. The first kind fail the gate against a baseline; the second whatever it says.
struct GateFindings {
  std::vector<std::string> failures;
  std::vector<std::string> past_limits;

  [[nodiscard]] bool passes() const { return failures.empty() && past_limits.empty(); }
};

struct GateResult : GateFindings {
  std::string name;
  std::shared_ptr<const CostSummary> now;  // Null for a call that only the baseline has.
  // Empty unless both have it. Of its functions, lines and keys it keeps those that changed.
  std::optional<Comparison> comparison;
  bool diverged = false;
  std::string old_result;  // If it returned something else before.
  // The measure that rose most past the tolerance, or else the first that is past a limit.
  const Metric* at_issue = cost_metrics.data();
  double rise = 0;  // Of that measure, as a share of what it was.
  std::map<std::string, std::string> workspaces;
  // For a call that was not broken down: one of the same function that was, and that has the very
  // same change in every total.
  std::shared_ptr<const GateResult> like;
};

struct CodeResult : GateFindings {
  std::string name;
  CodeCost now;
  std::optional<CodeCost> before;

  [[nodiscard]] bool has_changed() const { return before && *before != now; }
};

// A tolerance of 1% is 10,000.
inline constexpr std::uint64_t parts_per_million = 1'000'000;

Baseline baseline_of(const Aggregate& run);
Aggregate aggregate_of(Baseline baseline);

// `before` holds just the calls that should have run again.
std::vector<GateResult> judge_calls(const std::optional<Aggregate>& before, const Aggregate& after,
                                    std::uint64_t tolerance_ppm);
std::vector<CodeResult> judge_code(const std::optional<Aggregate>& before, const Aggregate& after,
                                   std::uint64_t tolerance_ppm);

}  // namespace soroprof
