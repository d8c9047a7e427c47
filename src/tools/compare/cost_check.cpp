#include "tools/compare/cost_check.h"

#include "analysis/gate/explanation.h"

namespace soroprof {
namespace {

// A call that only the side after can make, or that ends otherwise there, is a change of behaviour,
// and has no cost to be held to. But an edit that takes a call past the network's limits must not
// pass for that reason.
std::vector<GateResult> judge_alike(const std::optional<Baseline>& alike, const Aggregate& before,
                                    const Aggregate& after, std::uint64_t tolerance_ppm) {
  std::vector<GateResult> results = judge_calls(alike, after, tolerance_ppm);
  for (std::size_t i = 0; i < after.calls.size(); ++i) {
    const MeasuredFigures& now = *after.calls[i].figures;
    if (results[i].comparison || now.diverged) continue;
    results[i].failures.clear();
    const MeasuredCall* old = find_call(before, after.calls[i]);
    if (now.fails_unasked && (old == nullptr || old->figures->summary.status != now.summary.status))
      results[i].failures.push_back("It now fails with " + now.summary.result +
                                    ", so its cost is that of a part of its work.");
  }
  return results;
}

Baseline baseline_of_alike(const Aggregate& before, const Aggregate& after) {
  Baseline alike = baseline_of_code(before);
  for (const MeasuredCall& call : after.calls) {
    const MeasuredCall* old = find_call(before, call);
    if (old != nullptr && old->figures->summary.status == call.figures->summary.status)
      alike.add(call.name, old->figures->summary);
  }
  return alike;
}

}  // namespace

BenchReport check_costs(Workload& workload, const Side& before, Side& after, const CostGate& gate) {
  Aggregate& run = after.run;
  std::erase_if(run.calls, [](const MeasuredCall& call) { return !call.is_chosen; });
  std::optional<Baseline> alike;
  if (gate.tolerance_ppm) alike = baseline_of_alike(before.run, run);
  add_limits(run, gate.limits, workload.is_partial, std::nullopt);
  doubt_unfinished_calls(run);

  const std::uint64_t tolerance_ppm = gate.tolerance_ppm.value_or(0);
  std::vector<GateResult> results = judge_alike(alike, before.run, run, tolerance_ppm);
  // The sums say what changed in the calls that pass.
  for (GateResult& call : results) {
    if (call.passes()) call.comparison.reset();
  }
  const Explanation explanation = plan_explanation(std::exchange(results, {}));
  const std::set<std::size_t> indices = explanation.indices_in(run);
  take_rows(run, break_down(workload, indices, after.builds));
  if (alike) {
    for (const MeasuredCall& call : break_down(workload, indices, before.builds).calls) {
      if (alike->calls.contains(call.name)) alike->add(call.name, call.figures->summary);
    }
  }
  BenchReport report{.is_check = true,
                     .has_many_calls = workload.has_many_calls,
                     .calls = judge_alike(alike, before.run, run, tolerance_ppm),
                     .code = judge_code(alike, run, tolerance_ppm),
                     .unknowns = run.unknowns};
  explanation.link(report.calls);
  return report;
}

}  // namespace soroprof
