#include "analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/alignment.h"

namespace soroprof {
namespace {

void add_aligned(RowChanges& changes, CostRows before, CostRows after) {
  if (!before.empty() && before[0].is_nameless && before[0].file.empty()) {
    std::ranges::sort(before, {}, &CostRow::offset);
    std::ranges::sort(after, {}, &CostRow::offset);
  }
  const auto matches = align_rows(before, after);
  std::vector<bool> kept(before.size());
  for (std::size_t i = 0; i < after.size(); ++i) {
    changes.push_back({matches[i] ? std::optional(before[*matches[i]]) : std::nullopt, after[i]});
    if (matches[i]) kept[*matches[i]] = true;
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (!kept[i]) changes.push_back({before[i], std::nullopt});
  }
}

// Several rows share an identity when they are the lines of one function, or the nameless functions
// of one contract. Those are aligned, and any other row has at most one partner.
RowChanges paired(const CostRows& before, const CostRows& after) {
  std::map<decltype(CostRow().identity()), std::pair<CostRows, CostRows>> groups;
  const auto group_of = [&](const CostRow& row) -> auto& {
    return groups[{row.contract, row.file, row.is_nameless ? "" : row.name}];
  };
  for (const CostRow& row : before) group_of(row).first.push_back(row);
  for (const CostRow& row : after) group_of(row).second.push_back(row);
  RowChanges changes;
  for (auto& [identity, group] : groups) {
    auto& [old_rows, new_rows] = group;
    if (old_rows.size() == 1 && new_rows.size() == 1 && !old_rows[0].is_nameless) {
      changes.push_back({old_rows[0], new_rows[0]});
    } else {
      add_aligned(changes, std::move(old_rows), std::move(new_rows));
    }
  }
  return changes;
}

std::set<ContractLabel> named_on_one_side(const CostSummary& before, const CostSummary& after) {
  std::set<ContractLabel> contracts;
  for (const auto& [named, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const CostRow& line : named->lines) {
      if (std::ranges::count(other->functions, line.contract, &CostRow::contract) > 0 &&
          std::ranges::count(other->lines, line.contract, &CostRow::contract) == 0)
        contracts.insert(line.contract);
    }
  }
  return contracts;
}

// The names of contracts that the two runs tell apart differently. A baseline of version 1 has no
// qualifiers, and another run may reach other contracts of the same name.
std::set<std::string> unevenly_qualified(const CostSummary& before, const CostSummary& after) {
  std::map<std::string, std::array<std::set<std::string>, 2>> qualifiers;
  for (const std::size_t side : {0U, 1U}) {
    for (const auto rows : {&CostSummary::host, &CostSummary::keys}) {
      for (const CostRow& row : (side == 0 ? before : after).*rows)
        qualifiers[row.contract.name].at(side).insert(row.contract.qualifier);
    }
  }
  std::set<std::string> names;
  for (const auto& [name, sides] : qualifiers) {
    if (!sides[0].empty() && !sides[1].empty() && sides[0] != sides[1]) names.insert(name);
  }
  return names;
}

CostSummary with_namesakes_merged(CostSummary summary, const std::set<std::string>& names) {
  for (const auto rows :
       {&CostSummary::functions, &CostSummary::host, &CostSummary::lines, &CostSummary::keys}) {
    std::map<std::pair<decltype(CostRow().identity()), std::int64_t>, std::size_t> places;
    for (CostRow& row : std::exchange(summary.*rows, {})) {
      const bool is_merged = names.contains(row.contract.name);
      if (is_merged) row.contract.qualifier.clear();
      const auto [place, added] =
          places.try_emplace({row.identity(), row.offset}, (summary.*rows).size());
      if (added || !is_merged) {
        (summary.*rows).push_back(std::move(row));
      } else {
        (summary.*rows)[place->second].cost += row.cost;
      }
    }
  }
  return summary;
}

void merge_guest(CostSummary& summary, const ContractLabel& contract) {
  CostRow whole{.contract = contract, .name = whole_guest_name};
  const auto is_its = [&](const CostRow& row) { return row.contract == contract; };
  for (const CostRow& row : summary.functions) {
    if (is_its(row)) whole.cost += row.cost;
  }
  std::erase_if(summary.functions, is_its);
  std::erase_if(summary.lines, is_its);
  summary.functions.push_back(std::move(whole));
}

std::vector<ResourceChange> resource_changes(const CostSummary& before, const CostSummary& after) {
  std::vector<ResourceChange> changes;
  for (const auto& [resource, used] : after.resources) {
    if (before.resources.contains(resource))
      changes.push_back({resource, before.resources.at(resource), used});
  }
  std::ranges::stable_sort(changes, {}, [](const ResourceChange& change) {
    return std::ranges::find(cost_metrics, change.resource, &Metric::resource) -
           cost_metrics.begin();
  });
  return changes;
}

std::vector<std::string> conflicts_between(const CostSummary& before, const CostSummary& after) {
  std::vector<std::string> conflicts;
  if (before.entry_point != after.entry_point)
    conflicts.push_back(fmt::format("These are different calls: {} before, and {} after.",
                                    before.call, after.call));
  if (before.protocol != after.protocol) {
    conflicts.push_back(fmt::format(
        "It ran on protocol {} before and on {} after, and hosts differ in their costs.",
        before.protocol, after.protocol));
  } else if (before.settings != after.settings) {
    conflicts.emplace_back(
        "The network's settings differ, so a change may be of prices and not of code.");
  }
  if (before.auth != after.auth && !before.auth.empty() && !after.auth.empty())
    conflicts.push_back(fmt::format("It was priced with --mocked-auth {} before, and {} after.",
                                    before.auth, after.auth));
  if (before.status != after.status) {
    conflicts.push_back(fmt::format(
        "Its status was {} and is now {}, and a call that fails has done only a part of its work.",
        name_of(before.status), name_of(after.status)));
  }
  return conflicts;
}

bool has_changed(const RowChange& row) { return row.cost_before() != row.cost_after(); }

}  // namespace

bool Comparison::has_changes() const {
  return std::ranges::any_of(
             resources, [](const ResourceChange& each) { return each.before != each.after; }) ||
         std::ranges::any_of(functions, has_changed) || std::ranges::any_of(lines, has_changed) ||
         std::ranges::any_of(keys, has_changed);
}

Comparison compare_costs(CostSummary before, CostSummary after) {
  if (!before.has_rows() || !after.has_rows())
    return {.resources = resource_changes(before, after),
            .conflicts = conflicts_between(before, after)};
  const std::set<std::string> namesakes = unevenly_qualified(before, after);
  before = with_namesakes_merged(std::move(before), namesakes);
  after = with_namesakes_merged(std::move(after), namesakes);
  Comparison made{.resources = resource_changes(before, after),
                  .merged_contracts = named_on_one_side(before, after),
                  .merged_namesakes = namesakes,
                  .conflicts = conflicts_between(before, after)};
  for (const std::string& doubt : before.doubts)
    made.warnings.push_back("The run before " + doubt + ".");
  for (const std::string& doubt : after.doubts)
    made.warnings.push_back("The run after " + doubt + ".");
  for (const ContractLabel& contract : made.merged_contracts) {
    merge_guest(before, contract);
    merge_guest(after, contract);
    made.warnings.push_back(fmt::format(
        "Only one build of {} has source lines, so its guest code is compared as a whole. "
        "--symbols gives them to the other.",
        contract.text()));
  }
  for (std::size_t i = 0; i < after.phases.size(); ++i)
    made.phases.push_back({before.phases.at(i), after.phases[i]});
  made.functions = paired(before.functions, after.functions);
  append(made.functions, paired(before.host, after.host));
  made.lines = paired(before.lines, after.lines);
  made.keys = paired(before.keys, after.keys);
  if (std::ranges::any_of(made.functions, [](const RowChange& change) {
        return change.row().is_nameless && has_changed(change);
      })) {
    made.warnings.emplace_back(
        "Functions with no name are matched by their order, what they call and what they cost, "
        "which can pair the wrong ones.");
  }
  return made;
}

RowChanges ranked_changes(RowChanges rows, const Metric& metric) {
  std::erase_if(rows, [&](const RowChange& row) { return row.delta(metric) == 0; });
  std::ranges::stable_sort(rows, std::greater(),
                           [&](const RowChange& row) { return std::abs(row.delta(metric)); });
  return rows;
}

}  // namespace soroprof
