// Holds a suite's calls and code against its baseline, and against the limits that are set on them.
#pragma once

#include "analysis/aggregate.h"
#include "analysis/comparison.h"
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
  // Empty unless both have it. Of its functions, lines and keys it keeps those that changed. With
  // no rows, it does the same for its resources.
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
  // Its test gave other inputs than in the baseline, so it is not compared with that.
  bool varies = false;

  // It is greater for the call that a report should show first.
  [[nodiscard]] auto gravity() const {
    return std::tuple(!past_limits.empty(), !passes(), now && now->has_rows(), rise,
                      now ? now->total().cpu : 0);
  }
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
// The same with no calls.
Baseline baseline_of_code(const Aggregate& run);

// `before` holds just the calls that should have run again. The results are in the order of the
// run's calls, and those that only the baseline has come last.
std::vector<GateResult> judge_calls(const std::optional<Baseline>& before, const Aggregate& after,
                                    std::uint64_t tolerance_ppm);
std::vector<CodeResult> judge_code(const std::optional<Baseline>& before, const Aggregate& after,
                                   std::uint64_t tolerance_ppm);

}  // namespace soroprof
