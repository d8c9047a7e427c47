#include <algorithm>

#include "base/text.h"
#include "formats/text/summary.h"
#include "query/functions.h"
#include "query/lines.h"

namespace soroprof {
namespace {

struct Row {
  std::uint64_t own = 0;
  std::uint64_t total = 0;
  Cells details;
};

// `alignment` and `headings` are those of the rows' details.
Table ranked(std::vector<Row> rows, const Ranking& ranking, std::uint64_t whole,
             const std::string& alignment, const Cells& headings) {
  const auto rank = [&](const Row& row) { return ranking.by_total ? row.total : row.own; };
  std::erase_if(rows, [](const Row& row) { return row.total == 0; });
  std::ranges::stable_sort(rows, std::greater(), rank);
  Table table{.alignment = "rrrr" + alignment,
              .headings = {"Self", "%", "Total", "%"},
              .is_indented = false};
  append(table.headings, headings);
  for (const Row& row : top_of(rows, ranking.rows)) {
    table.add(
        {grouped(row.own), percent(row.own, whole), grouped(row.total), percent(row.total, whole)});
    append(table.rows.back(), row.details);
  }
  return table;
}

// Where to look for it: its source, or else the contract that it belongs to.
std::string place_of(const Profile& profile, const FunctionCost& function) {
  const Frame& frame = function.frame;
  if (!frame.file.path.empty()) return profile.labels.definition(frame);
  if (frame.kind == FrameKind::contract) return abbreviated(frame.contract);
  const CallTree& tree = profile.tree;
  if (frame.kind == FrameKind::phase && !frame.contract.empty() && frame.key.empty())
    return profile.labels.contract(frame.contract);
  NodeId id = function.nodes.front();
  if (id == NodeId::root) return "";
  const bool by_parent = frame.kind == FrameKind::phase;
  do {
    id = tree[id].parent;
  } while (id != NodeId::root && !by_parent && tree.frame_of(id).kind != FrameKind::contract &&
           tree.frame_of(id).kind != FrameKind::phase);
  const Frame& outer = tree.frame_of(id);
  if (id == NodeId::root) return "";
  return outer.kind == FrameKind::contract ? profile.labels.contract(outer.contract)
                                           : profile.labels.name(outer);
}

}  // namespace

Table top_functions(const Profile& profile, const Ranking& ranking) {
  const std::vector<std::uint64_t> totals = inclusive_values(profile, *ranking.metric);
  std::vector<Row> rows;
  for (const FunctionCost& function : function_costs(profile)) {
    Row& row = rows.emplace_back();
    for (const NodeId id : function.nodes)
      row.own += ranking.metric->own(profile, profile.tree[id]);
    row.total = sum_over(function.outermost, totals);
    row.details = {function.calls == 0 ? "-" : grouped(function.calls),
                   clipped(profile.labels.title(function.frame), 64), place_of(profile, function)};
  }
  return ranked(std::move(rows), ranking, totals[0], "rll", {"Calls", "Frame", "In"});
}

Table top_lines(const Profile& profile, const Ranking& ranking) {
  std::vector<Row> rows = mapped(line_costs(profile, *ranking.metric), [&](const LineCost& line) {
    return Row{line.own(),
               line.total,
               {grouped(line.guest), grouped(line.host), profile.label(line.at),
                clipped(profile.tree[line.function].name, 64)}};
  });
  return ranked(std::move(rows), ranking, total_of(profile, *ranking.metric), "rrll",
                {"Guest", "Host", "Line", "Function"});
}

}  // namespace soroprof
