#include "tools/gate/gate.h"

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

void hold_against(GateResult& result, const CostSummary& before, std::uint64_t tolerance_ppm) {
  const CostSummary& now = result.now.value();
  result.comparison = compare_costs(before, now);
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
  for (const auto& [name, most] : limits) {
    const Resource resource = resource_named(name);
    if (!used.contains(resource) || used.at(resource) <= most) continue;
    findings.past_limits.push_back(fmt::format("It costs {} {}, past its limit of {}.",
                                               grouped(used.at(resource)), label_of(resource),
                                               grouped(most)));
  }
}

// Whatever else is past its limit shows in the fee.
const Metric& metric_past_limit(const UserLimits& limits, const Cost& cost) {
  const auto found = std::ranges::find_if(cost_metrics, [&](const Metric& metric) {
    return limits.contains(metric.name) && cost.*metric.of > limits.at(metric.name);
  });
  return found != cost_metrics.end() ? *found : cost_metric_named("fee");
}

}  // namespace

Baseline baseline_of(const std::vector<MeasuredCall>& calls) {
  Baseline baseline;
  for (const MeasuredCall& call : calls) baseline.calls[call.name] = call.summary;
  return baseline;
}

std::vector<GateResult> judge_calls(std::vector<MeasuredCall> calls,
                                    const std::optional<Baseline>& baseline,
                                    std::uint64_t tolerance_ppm) {
  std::vector<GateResult> results;
  std::set<std::string> names;
  for (MeasuredCall& call : calls) {
    GateResult& result = results.emplace_back(GateResult{.name = call.name,
                                                         .now = std::move(call.summary),
                                                         .diverged = call.diverged,
                                                         .workspaces = std::move(call.workspaces)});
    names.insert(call.name);
    if (baseline && baseline->calls.contains(call.name)) {
      hold_against(result, baseline->calls.at(call.name), tolerance_ppm);
    } else if (baseline) {
      result.failures.emplace_back("It is missing from the baseline.");
    }
    if (call.diverged)
      result.failures.emplace_back("Its replay diverged, so its parts cannot be checked.");
    hold_against_limits(result, call.limit, result.now->resources);
    if (result.rise == 0 && !result.past_limits.empty())
      result.at_issue = &metric_past_limit(call.limit, result.now->total());
  }
  if (!baseline) return results;
  for (const auto& [name, summary] : baseline->calls) {
    if (!names.contains(name))
      results.push_back({{{"It is in the baseline, and missing from this run."}}, name});
  }
  return results;
}

std::vector<CodeResult> judge_code(const std::vector<MeasuredCode>& code,
                                   const std::optional<Baseline>& baseline,
                                   std::uint64_t tolerance_ppm) {
  return mapped(code, [&](const MeasuredCode& each) {
    CodeResult result{.name = each.name, .now = each.cost};
    if (baseline && baseline->code.contains(each.name))
      result.before = baseline->code.at(each.name);
    const std::uint64_t was = result.before.value_or(each.cost).code_rent;
    if (each.cost.code_rent > was + allowance(was, tolerance_ppm)) {
      result.failures.push_back(fmt::format(
          "Its code rent rose by {}, or {}, as its Wasm went from {} to {} bytes.",
          stroops_text(each.cost.code_rent - was), relative_change(was, each.cost.code_rent),
          grouped(result.before->wasm_bytes), grouped(each.cost.wasm_bytes)));
    }
    hold_against_limits(
        result, each.limit,
        {{Resource::wasm_bytes, each.cost.wasm_bytes}, {Resource::code_rent, each.cost.code_rent}});
    return result;
  });
}

}  // namespace soroprof
