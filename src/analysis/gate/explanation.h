// A large suite is judged by the totals of its calls. Only then are some of them broken down, so
// that the report can say which line and which key changed.
#pragma once

#include "analysis/gate/judgement.h"

namespace soroprof {

// These are places among a run's calls.
struct Explanation {
  std::set<std::size_t> broken_down;
  // For another call, one of those that has the same function and the same change in every total.
  std::map<std::size_t, std::size_t> likes;

  // The indices in the workload of the calls to break down.
  [[nodiscard]] std::set<std::size_t> indices_in(const Aggregate& run) const;
  // Tells each result which one stands for it.
  void link(std::vector<GateResult>& results) const;
};

// Chooses among the calls that changed or failed, and that have no rows.
Explanation plan_explanation(const std::vector<GateResult>& results);

// Makes the calls with those indices again, on those builds, and keeps their rows.
Aggregate break_down(Workload& workload, const std::set<std::size_t>& indices, Builds builds = {});
// Gives those of the run's calls that were broken down their new figures.
void take_rows(Aggregate& run, const Aggregate& broken_down);

}  // namespace soroprof
