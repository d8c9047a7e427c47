#include "analysis/gate/explanation.h"

#include <algorithm>

namespace soroprof {
namespace {

bool needs_rows(const GateResult& call) {
  if (!call.now || call.now->has_rows()) return false;
  return !call.past_limits.empty() ||
         (call.comparison &&
          (call.comparison->has_changes() || !call.passes() || !call.old_result.empty()));
}

// Calls that have the same one of these are reported together.
auto movement_of(const GateResult& call) {
  std::vector<std::pair<Resource, std::int64_t>> changes;
  if (call.comparison) {
    for (const auto& [resource, before, after] : call.comparison->resources)
      changes.emplace_back(resource, delta_of(before, after));
  }
  return std::tuple(call.now->entry_point, call.now->status, call.old_result.empty(),
                    call.failures.empty(), call.past_limits.empty(), std::move(changes));
}

}  // namespace

std::set<std::size_t> Explanation::indices_in(const Aggregate& run) const {
  std::set<std::size_t> indices;
  for (const std::size_t place : broken_down) indices.insert(run.calls[place].index);
  return indices;
}

void Explanation::link(std::vector<GateResult>& results) const {
  std::map<std::size_t, std::shared_ptr<const GateResult>> explained;
  for (const auto& [call, like] : likes) {
    if (!explained.contains(like)) explained[like] = std::make_shared<GateResult>(results[like]);
    results[call].like = explained[like];
  }
}

Explanation plan_explanation(const std::vector<GateResult>& results) {
  // This bounds the time and the memory that a failing check takes. A report shows only the worst
  // call of each function, and that is always among them.
  constexpr std::size_t most_calls = 500;
  std::map<decltype(movement_of(results[0])), std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (needs_rows(results[i])) alike[movement_of(results[i])].push_back(i);
  }
  const auto gravity = [&](std::size_t i) { return results[i].gravity(); };
  std::vector<std::pair<std::size_t, const std::vector<std::size_t>*>> groups;
  groups.reserve(alike.size());
  for (const auto& [movement, calls] : alike)
    groups.emplace_back(std::ranges::max(calls, {}, gravity), &calls);
  std::ranges::stable_sort(groups, std::greater(),
                           [&](const auto& it) { return gravity(it.first); });

  Explanation planned;
  std::set<std::pair<std::string, bool>> functions;
  for (const auto& [worst, calls] : groups) {
    const bool is_first =
        functions.emplace(results[worst].now->entry_point, results[worst].passes()).second;
    if (!is_first && planned.broken_down.size() >= most_calls) continue;
    planned.broken_down.insert(worst);
    for (const std::size_t i : *calls) {
      if (i != worst) planned.likes[i] = worst;
    }
  }
  return planned;
}

Aggregate break_down(Workload& workload, const std::set<std::size_t>& indices, Builds builds) {
  if (indices.empty()) return {};
  return aggregate_calls(
      workload, {.wants = [&](const WorkloadCall& call) { return indices.contains(call.index); },
                 .builds = std::move(builds)});
}

void take_rows(Aggregate& run, const Aggregate& broken_down) {
  for (const MeasuredCall& call : broken_down.calls)
    std::ranges::lower_bound(run.calls, call.index, {}, &MeasuredCall::index)->figures =
        call.figures;
}

}  // namespace soroprof
