#include "tools/gate/judgement.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/changes/changes.h"

namespace soroprof {
namespace {

// Rounded down, and in whole numbers, so that a rise of just the tolerance passes everywhere.
std::uint64_t allowance(std::uint64_t before, std::uint64_t tolerance_ppm) {
  return (before / parts_per_million * tolerance_ppm) +
         (before % parts_per_million * tolerance_ppm / parts_per_million);
}

void hold_against(GateResult& result, const CallDiff& call, std::uint64_t tolerance_ppm) {
  const CostSummary& before = call.before->figures->summary;
  const CostSummary& now = *result.now;
  result.comparison = call.costs();
  for (const auto rows : {&Comparison::functions, &Comparison::lines, &Comparison::keys}) {
    RowChanges& changes = *result.comparison.*rows;
    std::erase_if(changes,
                  [](const RowChange& row) { return row.cost_before() == row.cost_after(); });
    changes.shrink_to_fit();
  }
  result.failures = result.comparison->conflicts;
  if (before.result != now.result) result.old_result = before.result;
  if (!result.failures.empty()) return;
  for (const Metric& metric : cost_metrics) {
    const std::uint64_t was = before.total().*metric.of;
    const std::uint64_t is = now.total().*metric.of;
    if (is <= was || is - was <= allowance(was, tolerance_ppm)) continue;
    const double rise =
        static_cast<double>(is - was) / static_cast<double>(std::max<std::uint64_t>(was, 1));
    if (rise > result.rise) std::tie(result.rise, result.at_issue) = std::pair(rise, &metric);
    result.failures.push_back(fmt::format("It costs {} more {} ({}).", grouped(is - was),
                                          metric.label, percent(is - was, was)));
  }
}

void hold_against_limits(GateFindings& findings, const UserLimits& limits,
                         const ResourceUse& used) {
  for (const auto& [resource, most] : limits) {
    if (!used.contains(resource) || used.at(resource) <= most) continue;
    findings.past_limits.push_back(fmt::format("It costs {} {}, past its limit of {}.",
                                               grouped(used.at(resource)), label_of(resource),
                                               grouped(most)));
  }
}

// Whatever else is past its limit shows in the fee.
const Metric& metric_past_limit(const UserLimits& limits, const Cost& cost) {
  const auto found = std::ranges::find_if(cost_metrics, [&](const Metric& metric) {
    return limits.contains(metric.resource) && cost.*metric.of > limits.at(metric.resource);
  });
  return found != cost_metrics.end() ? *found : cost_metric_named("fee");
}

CodeCost code_cost_of(const MeasuredCode& code) { return {code.cost.bytes, code.cost.rent}; }

}  // namespace

Baseline baseline_of(const Aggregate& run) {
  Baseline baseline;
  for (const MeasuredCall& call : run.calls) baseline.calls[call.name] = call.figures->summary;
  for (const MeasuredCode& code : run.code) baseline.code[code.name] = code_cost_of(code);
  return baseline;
}

Aggregate aggregate_of(Baseline baseline) {
  Aggregate run;
  for (auto& [name, summary] : baseline.calls)
    run.calls.push_back(
        {{name}, std::make_shared<MeasuredFigures>(MeasuredFigures{std::move(summary)})});
  for (const auto& [name, code] : baseline.code)
    run.code.push_back({name, {.bytes = code.wasm_bytes, .rent = code.code_rent}});
  return run;
}

std::vector<GateResult> judge_calls(const std::optional<Aggregate>& before, const Aggregate& after,
                                    std::uint64_t tolerance_ppm) {
  const Aggregate nothing;
  return mapped(diff(before ? *before : nothing, after), [&](const CallDiff& call) {
    if (call.after == nullptr)
      return GateResult{{{"It is in the baseline, and missing from this run."}}, call.name()};
    const MeasuredFigures& figures = *call.after->figures;
    GateResult result{.name = call.name(),
                      .now = {call.after->figures, &figures.summary},
                      .diverged = figures.diverged,
                      .workspaces = figures.workspaces};
    if (call.before != nullptr) {
      hold_against(result, call, tolerance_ppm);
    } else if (before) {
      result.failures.emplace_back("It is missing from the baseline.");
    }
    if (figures.diverged)
      result.failures.emplace_back("Its replay diverged, so its parts cannot be checked.");
    hold_against_limits(result, call.after->limit, figures.summary.resources);
    if (result.rise == 0 && !result.past_limits.empty())
      result.at_issue = &metric_past_limit(call.after->limit, figures.summary.total());
    return result;
  });
}

std::vector<CodeResult> judge_code(const std::optional<Aggregate>& before, const Aggregate& after,
                                   std::uint64_t tolerance_ppm) {
  return mapped(after.code, [&](const MeasuredCode& code) {
    CodeResult result{.name = code.name, .now = code_cost_of(code)};
    if (before) {
      const auto old = std::ranges::find(before->code, code.name, &MeasuredCode::name);
      if (old != before->code.end()) result.before = code_cost_of(*old);
    }
    const std::uint64_t was = result.before.value_or(result.now).code_rent;
    if (result.now.code_rent > was + allowance(was, tolerance_ppm)) {
      result.failures.push_back(fmt::format(
          "Its code rent rose by {}, or {}, as its Wasm went from {} to {} bytes.",
          stroops_text(result.now.code_rent - was), relative_change(was, result.now.code_rent),
          grouped(result.before->wasm_bytes), grouped(result.now.wasm_bytes)));
    }
    hold_against_limits(result, code.limit,
                        {{Resource::wasm_bytes, result.now.wasm_bytes},
                         {Resource::code_rent, result.now.code_rent}});
    return result;
  });
}

}  // namespace soroprof
