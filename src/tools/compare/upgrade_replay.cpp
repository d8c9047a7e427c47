#include "tools/compare/upgrade_replay.h"

#include <algorithm>

namespace soroprof {
namespace {

// A line or a nameless function goes by its number in the new build, or in the old if it is gone.
auto place_of(const RowChange& change) {
  const CostRow& row = change.row();
  const bool is_numbered = row.is_nameless || row.line != 0;
  return std::tuple(row.identity(), row.line, is_numbered && !change.after);
}

void add_side(std::optional<CostRow>& sum, const std::optional<CostRow>& row) {
  if (sum && row) sum->cost += row->cost;
  if (!sum) sum = row;
}

void add_rows(RowChanges& sums, const RowChanges& rows) {
  std::map<decltype(place_of(rows[0])), std::size_t> places;
  for (std::size_t i = 0; i < sums.size(); ++i) places.emplace(place_of(sums[i]), i);
  for (const RowChange& row : rows) {
    const auto [place, added] = places.try_emplace(place_of(row), sums.size());
    if (added) sums.emplace_back();
    add_side(sums[place->second].before, row.before);
    add_side(sums[place->second].after, row.after);
  }
}

bool differs_for_certain(const UpgradeReplay& replay) {
  return !std::ranges::all_of(replay.differing, &ReplayedCall::rests_on_guess);
}

}  // namespace

Verdict UpgradeReplay::verdict() const {
  return unknowns.verdict(unknowns.are_open() ? differs_for_certain(*this) : !differing.empty());
}

std::optional<bool> UpgradeReplay::is_same() const {
  if (differs_for_certain(*this)) return false;
  return unknowns.empty() ? std::optional(true) : std::nullopt;
}

void UpgradeReplay::add_totals(const std::string& entry_point, const Cost& before,
                               const Cost& after) {
  EntryPointCost& entry = entry_points[entry_point];
  ++entry.calls;
  entry.before += before;
  entry.after += after;
  costs.resources.resize(cost_metrics.size());
  for (std::size_t i = 0; i < cost_metrics.size(); ++i) {
    ResourceChange& sum = costs.resources[i];
    sum.resource = cost_metrics[i].resource;
    sum.before += before.*cost_metrics[i].of;
    sum.after += after.*cost_metrics[i].of;
  }
}

void UpgradeReplay::take_rows(const Comparison& of_sums) {
  std::tie(costs.functions, costs.lines, costs.keys, costs.warnings) =
      std::tie(of_sums.functions, of_sums.lines, of_sums.keys, of_sums.warnings);
}

void UpgradeReplay::add_costs(const CostSummary& before, const CostSummary& after,
                              const Comparison& changes) {
  add_totals(after.call, before.total(), after.total());
  add_rows(costs.functions, changes.functions);
  add_rows(costs.lines, changes.lines);
  for (const std::string& warning : changes.warnings) add_once(costs.warnings, warning);
}

EntryPointCost UpgradeReplay::total() const {
  EntryPointCost sum;
  for (const auto& [name, entry] : entry_points) {
    sum.calls += entry.calls;
    sum.before += entry.before;
    sum.after += entry.after;
  }
  return sum;
}

}  // namespace soroprof
