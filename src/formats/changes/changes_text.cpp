#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "formats/changes/changes.h"

namespace soroprof {
namespace {

constexpr std::size_t longest_name = 70;

std::string remark_on(const RowChange& change) {
  if (!change.before) return "new";
  if (!change.after) return "removed";
  if (change.before->name != change.after->name) return "was " + change.before->name;
  return "";
}

using Describe = Cells (*)(const CostRow&);

// `describe` gives the two cells that name a row, and `headings` says what they are.
Table changes_table(const std::string& title, const Cells& headings, const RowChanges& all,
                    const Metric& metric, std::size_t most, Describe describe) {
  const RowChanges changes = ranked_changes(all, metric);
  Table table{fmt::format("{}, in {}:", title, metric.label),
              "rrrlll",
              {"Change", "Before", "After", headings[0], headings[1]}};
  for (const RowChange& change : top_of(changes, most)) {
    Cells names = describe(change.row());
    // Several contracts may share a library's source.
    if (std::ranges::any_of(changes, [&](const RowChange& other) {
          return other.row().contract != change.row().contract && describe(other.row()) == names;
        }))
      names[1] += " in " + change.row().contract.text();
    table.add({signed_grouped(change.delta(metric)), grouped(change.cost_before().*metric.of),
               grouped(change.cost_after().*metric.of), clipped(names[0], longest_name),
               clipped(names[1], longest_name), remark_on(change)});
  }
  const auto others = std::span(changes).subspan(table.rows.size());
  std::int64_t rest = 0;
  for (const RowChange& change : others) rest += change.delta(metric);
  if (!others.empty()) table.add({signed_grouped(rest), "", "", and_more(others.size())});
  return table;
}

}  // namespace

std::string relative_change(std::uint64_t before, std::uint64_t after) {
  if (before == after) return "";
  if (before == 0) return "new";
  const double share =
      100 * static_cast<double>(delta_of(before, after)) / static_cast<double>(before);
  // Rounding must not make a real change read as 0%, or a cost that remains read as -100%.
  if (std::abs(share) < 0.005)
    return fmt::format("{:+.{}f}%", share,
                       static_cast<int>(std::ceil(-std::log10(std::abs(share)))));
  return fmt::format("{:+.2f}%", after > 0 ? std::max(share, -99.99) : share);
}

std::string absolute_change(std::uint64_t before, std::uint64_t after) {
  return signed_grouped(delta_of(before, after));
}

std::string line_label(const CostRow& line) {
  return line.line != 0 ? fmt::format("{}:{}", line.file_label, line.line)
                        : fmt::format("{} at {}{:+}", line.file_label, line.name, line.offset);
}

Table totals_table(const Comparison& comparison, bool with_phases) {
  Table table{"", "lrrrr", {"", "Before", "After", "Change"}};
  const auto add = [&](const std::string& label, std::uint64_t before, std::uint64_t after) {
    table.add({label, grouped(before), grouped(after), absolute_change(before, after),
               relative_change(before, after)});
  };
  for (const auto& [resource, before, after] : comparison.resources) {
    if (before != after || std::ranges::count(cost_metrics, resource, &Metric::resource) > 0)
      add(label_of(resource), before, after);
    if (resource != Resource::cpu || !with_phases) continue;
    for (const RowChange& phase : comparison.phases)
      add("  " + phase.row().name, phase.cost_before().cpu, phase.cost_after().cpu);
  }
  return table;
}

Document changed_rows(const Comparison& comparison, const Metric& metric, std::size_t most) {
  const auto line = [](const CostRow& row) { return Cells{line_label(row), row.title()}; };
  const auto function = [](const CostRow& row) { return Cells{row.title(), row.place()}; };
  const auto key = [](const CostRow& row) { return Cells{row.title(), row.contract.text()}; };
  Document report;
  report.add(changes_table("Lines, each with the library code and host calls that it runs",
                           {"Line", "Function"}, comparison.lines, metric, most, line));
  report.add(changes_table("Functions, by their own cost", {"Function", "In"}, comparison.functions,
                           metric, most, function));
  report.add(changes_table("Storage keys", {"Key", "Of"}, comparison.keys, metric, most, key));
  return report;
}

}  // namespace soroprof
