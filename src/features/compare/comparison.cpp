#include "features/compare/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "features/compare/alignment.h"

namespace soroprof {
namespace {

void add_aligned(RowChanges& changes, CostRows before, CostRows after) {
  if (!before.empty() && before[0].is_nameless() && before[0].file.empty()) {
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

// Rows with one identity are the lines of a function, or else just one a side.
RowChanges paired(const CostRows& before, const CostRows& after) {
  std::map<decltype(CostRow().identity()), std::pair<CostRows, CostRows>> groups;
  const auto group_of = [&](const CostRow& row) -> auto& {
    return groups[{row.contract, row.file, row.is_nameless() ? "" : row.name}];
  };
  for (const CostRow& row : before) group_of(row).first.push_back(row);
  for (const CostRow& row : after) group_of(row).second.push_back(row);
  RowChanges changes;
  for (auto& [identity, group] : groups) {
    auto& [old_rows, new_rows] = group;
    if (old_rows.size() == 1 && new_rows.size() == 1 && !old_rows[0].is_nameless()) {
      changes.push_back({old_rows[0], new_rows[0]});
    } else {
      add_aligned(changes, std::move(old_rows), std::move(new_rows));
    }
  }
  return changes;
}

bool has_contract(const CostRows& rows, const std::string& contract) {
  return std::ranges::count(rows, contract, &CostRow::contract) > 0;
}

std::set<std::string> named_on_one_side(const CostSummary& before, const CostSummary& after) {
  std::set<std::string> contracts;
  for (const auto& [named, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    for (const CostRow& line : named->lines) {
      if (has_contract(other->functions, line.contract) &&
          !has_contract(other->lines, line.contract))
        contracts.insert(line.contract);
    }
  }
  return contracts;
}

void merge_guest(CostSummary& summary, const std::string& contract) {
  CostRow whole{.contract = contract, .name = whole_guest_name};
  const auto is_its = [&](const CostRow& row) { return row.contract == contract; };
  for (const CostRow& row : summary.functions) {
    if (is_its(row)) whole.spend += row.spend;
  }
  std::erase_if(summary.functions, is_its);
  std::erase_if(summary.lines, is_its);
  summary.functions.push_back(std::move(whole));
}

std::vector<ResourceChange> resource_changes(const CostSummary& before, const CostSummary& after) {
  std::vector<ResourceChange> changes;
  for (const auto& [name, used] : after.resources) {
    if (before.resources.contains(name)) changes.push_back({name, before.resources.at(name), used});
  }
  std::ranges::stable_sort(changes, {}, [](const ResourceChange& change) {
    return std::ranges::find(measures, change.name, &Measure::name) - measures.begin();
  });
  return changes;
}

// Uploads and deployments have the hash of their code in their name.
bool is_same_call(const std::string& before, const std::string& after) {
  const auto without_hash = [](const std::string& call) {
    return call.substr(0, call.find(" Wasm "));
  };
  return without_hash(before) == without_hash(after);
}

std::vector<std::string> conflicts_between(const CostSummary& before, const CostSummary& after) {
  std::vector<std::string> conflicts;
  if (!is_same_call(before.call, after.call))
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
  if (before.status != after.status) {
    conflicts.push_back(fmt::format(
        "Its status was {} and is now {}, and a call that fails has done only a part of its work.",
        name_of(before.status), name_of(after.status)));
  }
  return conflicts;
}

bool has_changed(const RowChange& row) { return row.spend_before() != row.spend_after(); }

}  // namespace

bool Comparison::has_changes() const {
  return std::ranges::any_of(
             resources, [](const ResourceChange& each) { return each.before != each.after; }) ||
         std::ranges::any_of(functions, has_changed) || std::ranges::any_of(lines, has_changed) ||
         std::ranges::any_of(keys, has_changed);
}

Comparison compare_costs(CostSummary before, CostSummary after) {
  Comparison made{.resources = resource_changes(before, after),
                  .merged_contracts = named_on_one_side(before, after),
                  .conflicts = conflicts_between(before, after)};
  for (const std::string& doubt : before.doubts)
    made.warnings.push_back("The run before " + doubt + ".");
  for (const std::string& doubt : after.doubts)
    made.warnings.push_back("The run after " + doubt + ".");
  for (const std::string& contract : made.merged_contracts) {
    merge_guest(before, contract);
    merge_guest(after, contract);
    made.warnings.push_back(fmt::format(
        "Only one build of {} has source lines, so its guest code is compared as a whole. "
        "--symbols gives them to the other.",
        contract));
  }
  for (std::size_t i = 0; i < after.phases.size(); ++i)
    made.phases.push_back({before.phases.at(i), after.phases[i]});
  made.functions = paired(before.functions, after.functions);
  for (RowChange& row : paired(before.host, after.host)) made.functions.push_back(std::move(row));
  made.lines = paired(before.lines, after.lines);
  made.keys = paired(before.keys, after.keys);
  if (std::ranges::any_of(made.functions, [](const RowChange& change) {
        return change.row().is_nameless() && has_changed(change);
      })) {
    made.warnings.emplace_back(
        "Functions with no name are matched by their order, what they call and what they cost, "
        "which can pair the wrong ones.");
  }
  return made;
}

RowChanges ranked_changes(RowChanges rows, const Measure& measure) {
  std::erase_if(rows, [&](const RowChange& row) { return row.delta(measure) == 0; });
  std::ranges::stable_sort(rows, std::greater(),
                           [&](const RowChange& row) { return std::abs(row.delta(measure)); });
  return rows;
}

}  // namespace soroprof
