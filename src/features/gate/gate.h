// Holds a suite of calls against its baseline, and against the limits that the calls set.
#pragma once

#include "features/compare/comparison.h"

namespace soroprof {

// Digests by the call's name.
using Baseline = std::map<std::string, CostSummary>;

struct MeasuredCall {
  std::string name;
  CostSummary summary;
  std::map<std::string, std::uint64_t> limit;  // By the name of a measure.
  bool diverged = false;
};

struct GateResult {
  std::string name;
  std::optional<CostSummary> now;        // Empty for a call that only the baseline has.
  std::optional<Comparison> comparison;  // Empty unless both have it.
  bool diverged = false;
  std::string old_result;  // If it returned something else before.
  // Sentences. The first kind fail the gate against a baseline; the second whatever it says.
  std::vector<std::string> failures;
  std::vector<std::string> past_limits;
  const Metric* at_issue = cost_metrics.data();  // The first that a failure or a limit is about.

  [[nodiscard]] bool passes() const { return failures.empty() && past_limits.empty(); }
};

// A tolerance of 1% is 10,000.
inline constexpr std::uint64_t parts_per_million = 1'000'000;

// `baseline` holds just the calls that should have run.
std::vector<GateResult> judge_calls(const std::vector<MeasuredCall>& calls,
                                    const std::optional<Baseline>& baseline,
                                    std::uint64_t tolerance_ppm);

// The file is sorted lines of tab-separated fields, to be committed and read in a diff.
// docs/optimising.md describes it. Every version that was ever released must stay readable.
std::string baseline_to_text(const Baseline& baseline);
// Throws Malformed, with the line.
Baseline parse_baseline(const std::string& text);

}  // namespace soroprof
