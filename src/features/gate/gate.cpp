#include "features/gate/gate.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace soroprof {
namespace {

// Rounded down, and in whole numbers, so that a rise of just the tolerance passes everywhere.
std::uint64_t allowance(std::uint64_t before, std::uint64_t tolerance_ppm) {
  return (before / parts_per_million * tolerance_ppm) +
         (before % parts_per_million * tolerance_ppm / parts_per_million);
}

void hold_against(GateResult& result, const CostSummary& before, std::uint64_t tolerance_ppm) {
  const CostSummary& now = result.now.value();
  result.comparison = compare_costs(before, now);
  result.failures = result.comparison->conflicts;
  if (before.result != now.result) result.old_result = before.result;
  if (!result.failures.empty()) return;
  for (const Metric& metric : cost_metrics) {
    const std::uint64_t was = before.total().*metric.of;
    const std::uint64_t is = now.total().*metric.of;
    if (is <= was || is - was <= allowance(was, tolerance_ppm)) continue;
    if (result.failures.empty()) result.at_issue = &metric;
    result.failures.push_back(fmt::format("It costs {} more {} ({}).", grouped(is - was),
                                          metric.label, percent(is - was, was)));
  }
}

void hold_against_limits(GateResult& result, const MeasuredCall& call) {
  for (const Metric& metric : cost_metrics) {
    const auto most = call.limit.find(metric.name);
    const std::uint64_t used = call.summary.total().*metric.of;
    if (most == call.limit.end() || used <= most->second) continue;
    if (result.passes()) result.at_issue = &metric;
    result.past_limits.push_back(fmt::format("It costs {} {}, past its limit of {}.", grouped(used),
                                             metric.label, grouped(most->second)));
  }
}

}  // namespace

std::vector<GateResult> judge_calls(const std::vector<MeasuredCall>& calls,
                                    const std::optional<Baseline>& baseline,
                                    std::uint64_t tolerance_ppm) {
  std::vector<GateResult> results;
  for (const MeasuredCall& call : calls) {
    GateResult& result = results.emplace_back(GateResult{call.name, call.summary});
    if (baseline && baseline->contains(call.name)) {
      hold_against(result, baseline->at(call.name), tolerance_ppm);
    } else if (baseline) {
      result.failures.emplace_back("It is missing from the baseline.");
    }
    result.diverged = call.diverged;
    if (call.diverged)
      result.failures.emplace_back("Its replay diverged, so its parts cannot be checked.");
    hold_against_limits(result, call);
  }
  if (!baseline) return results;
  for (const auto& [name, summary] : *baseline) {
    if (std::ranges::count(calls, name, &MeasuredCall::name) == 0)
      results.push_back(
          {.name = name, .failures = {"It is in the baseline, and missing from this run."}});
  }
  return results;
}

}  // namespace soroprof
