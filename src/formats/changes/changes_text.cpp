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

void add_rows(ReportWriter& writer, const std::string& title, const Cells& headings,
              const RowChanges& all, const Metric& metric, std::size_t most, Describe describe) {
  const RowChanges changes = ranked_changes(all, metric);
  std::vector<Cells> rows{{"Change", "Before", "After", headings[0], headings[1], ""}};
  std::int64_t rest = 0;
  for (const RowChange& change : changes) {
    if (most != 0 && rows.size() > most) {
      rest += change.delta(metric);
      continue;
    }
    const Cells names = describe(change.row());
    rows.push_back({signed_grouped(change.delta(metric)), grouped(change.cost_before().*metric.of),
                    grouped(change.cost_after().*metric.of), clipped(names[0], longest_name),
                    clipped(names[1], longest_name), remark_on(change)});
  }
  if (const std::size_t more = changes.size() + 1 - rows.size(); more > 0)
    rows.push_back(
        {signed_grouped(rest), "", "", fmt::format("and {} more", grouped(more)), "", ""});
  writer.table(fmt::format("{}, in {}:", title, metric.label), "rrrlll", rows);
}

}  // namespace

std::string relative_change(std::uint64_t before, std::uint64_t after) {
  if (before == after) return "";
  if (before == 0) return "new";
  const double share =
      100 * static_cast<double>(delta_of(before, after)) / static_cast<double>(before);
  // A real change never reads as none, nor a part that is left as all gone.
  if (std::abs(share) < 0.005)
    return fmt::format("{:+.{}f}%", share,
                       static_cast<int>(std::ceil(-std::log10(std::abs(share)))));
  return fmt::format("{:+.2f}%", after > 0 ? std::max(share, -99.99) : share);
}

std::string absolute_change(std::uint64_t before, std::uint64_t after) {
  return before == after ? "0" : signed_grouped(delta_of(before, after));
}

std::string resource_label(const std::string& name) {
  const auto* found = std::ranges::find(resource_names, name);
  if (name == "fee" || name == "rent") return "stroops of " + name;
  if (name == "wasm_bytes") return "bytes of Wasm";
  if (name == "code_rent") return "stroops of code rent";
  if (found == resource_names.end()) return name;
  return label_of(static_cast<Resource>(found - resource_names.begin()));
}

std::string line_label(const CostRow& line) {
  return line.line != 0 ? fmt::format("{}:{}", line.file_label, line.line)
                        : fmt::format("{} at {}{:+}", line.file_label, line.name, line.offset);
}

void add_totals(ReportWriter& writer, const Comparison& comparison, bool with_phases) {
  std::vector<Cells> rows{{"", "Before", "After", "Change", ""}};
  const auto add = [&](const std::string& label, std::uint64_t before, std::uint64_t after) {
    rows.push_back({label, grouped(before), grouped(after), absolute_change(before, after),
                    relative_change(before, after)});
  };
  for (const auto& [name, before, after] : comparison.resources) {
    const bool is_measure = name == "cpu" || name == "memory" || name == "fee";
    if (is_measure || before != after) add(resource_label(name), before, after);
    if (name != "cpu" || !with_phases) continue;
    for (const RowChange& phase : comparison.phases)
      add("  " + phase.row().name, phase.cost_before().cpu, phase.cost_after().cpu);
  }
  writer.table("", "lrrrr", rows);
}

void add_changed_rows(ReportWriter& writer, const Comparison& comparison, const Metric& metric,
                      std::size_t most) {
  add_rows(writer, "Lines, each with the library code and host calls that it runs",
           {"Line", "Function"}, comparison.lines, metric, most, [](const CostRow& row) {
             return Cells{line_label(row), row.title()};
           });
  add_rows(writer, "Functions, by their own cost", {"Function", "In"}, comparison.functions, metric,
           most, [](const CostRow& row) {
             return Cells{row.title(), row.place()};
           });
  add_rows(writer, "Storage keys", {"Key", "Of"}, comparison.keys, metric, most,
           [](const CostRow& row) {
             return Cells{row.title(), row.contract.text()};
           });
}

}  // namespace soroprof
