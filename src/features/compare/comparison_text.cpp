#include "features/compare/comparison_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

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
              const RowChanges& all, const Measure& measure, std::size_t most, Describe describe) {
  const RowChanges changes = ranked_changes(all, measure);
  std::vector<Cells> rows{{"Change", "Before", "After", headings[0], headings[1], ""}};
  std::int64_t rest = 0;
  for (const RowChange& change : changes) {
    if (most != 0 && rows.size() > most) {
      rest += change.delta(measure);
      continue;
    }
    const Cells names = describe(change.row());
    rows.push_back({signed_grouped(change.delta(measure)),
                    grouped(change.spend_before().*measure.of),
                    grouped(change.spend_after().*measure.of), clipped(names[0], longest_name),
                    clipped(names[1], longest_name), remark_on(change)});
  }
  if (const std::size_t more = changes.size() + 1 - rows.size(); more > 0)
    rows.push_back(
        {signed_grouped(rest), "", "", fmt::format("and {} more", grouped(more)), "", ""});
  writer.table(fmt::format("{}, in {}:", title, measure.label), "rrrlll", rows);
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
  static const std::map<std::string, std::string> labels{
      {"cpu", "CPU instructions"},
      {"memory", "bytes of memory"},
      {"fee", "stroops of fee"},
      {"footprint_entries", "footprint keys"},
      {"disk_read_entries", "entries read from disk"},
      {"disk_read_bytes", "bytes read from disk"},
      {"write_entries", "entries written"},
      {"write_bytes", "bytes written"},
      {"event_bytes", "bytes of events and result"},
      {"key_bytes", "bytes in one key"},
      {"entry_bytes", "bytes in one entry"},
      {"code_bytes", "bytes in one Wasm"},
      {"transaction_bytes", "bytes of transaction"}};
  const auto found = labels.find(name);
  return found == labels.end() ? name : found->second;
}

std::string line_label(const CostRow& line) {
  return line.line != 0 ? fmt::format("{}:{}", line.file, line.line)
                        : fmt::format("{} at {}{:+}", line.file, line.name, line.offset);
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
      add("  " + phase.row().name, phase.spend_before().cpu, phase.spend_after().cpu);
  }
  writer.table("", "lrrrr", rows);
}

void add_changed_rows(ReportWriter& writer, const Comparison& comparison, const Measure& measure,
                      std::size_t most) {
  add_rows(writer, "Lines, each with the library code and host calls that it runs",
           {"Line", "Function"}, comparison.lines, measure, most, [](const CostRow& row) {
             return Cells{line_label(row), row.name};
           });
  add_rows(writer, "Functions, by their own cost", {"Function", "In"}, comparison.functions,
           measure, most, [](const CostRow& row) {
             return Cells{row.name, row.file.empty() ? row.contract : row.file};
           });
  add_rows(writer, "Storage keys", {"Key", "Of"}, comparison.keys, measure, most,
           [](const CostRow& row) {
             return Cells{row.name, row.contract};
           });
}

}  // namespace soroprof
