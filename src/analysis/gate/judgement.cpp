#include "analysis/gate/judgement.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/changes/changes.h"
#include "model/call_name.h"

namespace soroprof {
namespace {

// Rounded down, and in whole numbers, so that a rise of just the tolerance passes everywhere.
std::uint64_t allowance(std::uint64_t before, std::uint64_t tolerance_ppm) {
  return (before / parts_per_million * tolerance_ppm) +
         (before % parts_per_million * tolerance_ppm / parts_per_million);
}

void hold_against(GateResult& result, const CostSummary& before, std::uint64_t tolerance_ppm) {
  const CostSummary& now = *result.now;
  result.comparison = compare_costs(before, now);
  if (!now.has_rows()) {
    std::vector<ResourceChange>& resources = result.comparison->resources;
    std::erase_if(resources, [](const ResourceChange& it) { return it.before == it.after; });
    resources.shrink_to_fit();
  }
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

// A call that has been marked since is still the same call.
const BaselineCall* find_call(const Baseline& baseline, const WorkloadCall& call) {
  auto found = baseline.calls.find(call.name);
  if (found == baseline.calls.end()) found = baseline.calls.find(call.unmarked_name);
  return found == baseline.calls.end() ? nullptr : &found->second;
}

// Judges a run's calls in order, since a test that has given other inputs once has left another
// state for all its later calls.
class CallJudge {
 public:
  CallJudge(const std::optional<Baseline>& before, std::uint64_t tolerance_ppm)
      : before_(before ? &*before : nullptr), tolerance_ppm_(tolerance_ppm) {}

  GateResult judge(const MeasuredCall& call) {
    const MeasuredFigures& figures = *call.figures;
    GateResult result{.name = call.name,
                      .now = {call.figures, &figures.summary},
                      .diverged = figures.diverged,
                      .workspaces = figures.workspaces};
    if (before_ != nullptr && !(call.is_deployment && before_->lacks_constructors))
      hold_against_baseline(result, call, *before_);
    if (figures.diverged)
      result.failures.emplace_back("Its replay diverged, so its parts cannot be checked.");
    hold_against_limits(result, call.limit, figures.summary.resources);
    if (result.rise == 0 && !result.past_limits.empty())
      result.at_issue = &metric_past_limit(call.limit, figures.summary.total());
    return result;
  }

  // Call it after all the others have been judged.
  void add_missing(std::vector<GateResult>& results) const {
    if (before_ == nullptr) return;
    for (const auto& [name, call] : before_->calls) {
      if (matched_.contains(&call)) continue;
      GateResult& result = results.emplace_back(GateResult{.name = name});
      const CallName repeat = CallName::of(name);
      const auto first = before_->calls.find(repeat.stem);
      const bool has_shorter_loop =
          first != before_->calls.end() && matched_.contains(&first->second);
      result.varies =
          !call.inputs.empty() && (has_shorter_loop || varying_tests_.contains(test_of_call(name)));
      if (!result.varies)
        result.failures.emplace_back("It is in the baseline, and missing from this run.");
    }
  }

 private:
  void hold_against_baseline(GateResult& result, const MeasuredCall& call, const Baseline& before) {
    const BaselineCall* old = find_call(before, call);
    if (old != nullptr) matched_.insert(old);
    result.varies = !call.inputs.empty() && varies(call, old, before);
    if (result.varies) return;
    if (old == nullptr) {
      result.failures.emplace_back("It is missing from the baseline.");
      return;
    }
    hold_against(result,
                 result.now->has_rows() ? before.store.summary_of(old->costs)
                                        : before.store.totals_of(old->costs),
                 tolerance_ppm_);
  }

  // A loop that goes round more often than in the baseline varies too.
  bool varies(const MeasuredCall& call, const BaselineCall* old, const Baseline& before) {
    if (varying_sequence_ == call.sequence) return true;
    const auto first = before.calls.find(CallName::of(call.name).stem);
    const bool has_other_inputs =
        old != nullptr ? !old->inputs.empty() && old->inputs != call.inputs
                       : first != before.calls.end() && !first->second.inputs.empty();
    if (!has_other_inputs) return false;
    varying_sequence_ = call.sequence;
    varying_tests_.insert(
        test_of_call(call.unmarked_name.empty() ? call.name : call.unmarked_name));
    return true;
  }

  const Baseline* before_;
  std::uint64_t tolerance_ppm_;
  std::set<const BaselineCall*> matched_;
  std::optional<std::size_t> varying_sequence_;
  std::set<std::string> varying_tests_;
};

}  // namespace

Baseline baseline_of_code(const Aggregate& run) {
  Baseline baseline;
  for (const MeasuredCode& code : run.code) baseline.code[code.name] = code_cost_of(code);
  return baseline;
}

Baseline baseline_of(const Aggregate& run) {
  Baseline baseline = baseline_of_code(run);
  for (const MeasuredCall& call : run.calls)
    baseline.add(call.name, call.figures->summary, call.inputs);
  return baseline;
}

std::vector<GateResult> judge_calls(const std::optional<Baseline>& before, const Aggregate& after,
                                    std::uint64_t tolerance_ppm) {
  CallJudge judge(before, tolerance_ppm);
  std::vector<GateResult> results =
      mapped(after.calls, [&](const MeasuredCall& call) { return judge.judge(call); });
  judge.add_missing(results);
  return results;
}

std::vector<CodeResult> judge_code(const std::optional<Baseline>& before, const Aggregate& after,
                                   std::uint64_t tolerance_ppm) {
  return mapped(after.code, [&](const MeasuredCode& code) {
    CodeResult result{.name = code.name, .now = code_cost_of(code)};
    if (before && before->code.contains(code.name)) result.before = before->code.at(code.name);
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
