#include "report/bench_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/comparison_text.h"

namespace soroprof {
namespace {

std::string trend_of(const CallStanding& call, const BenchReport& report) {
  if (!call.now) return "missing";
  if (call.diverged) return "diverged";
  if (!call.past_limits.empty()) return "past its limit";
  if (!call.comparison) return report.against.empty() ? "measured" : "new";
  if (!call.comparison->conflicts.empty()) return "not comparable";
  if (!call.comparison->has_changes()) return "no change";
  bool rose = false;
  bool fell = false;
  for (const auto& [name, before, after] : call.comparison->resources) {
    if (std::ranges::count(measures, name, &Measure::name) == 0) continue;
    rose = rose || after > before;
    fell = fell || after < before;
  }
  if (!call.objections.empty()) return fell ? "regressed in part" : "regressed";
  if (rose && !fell) return "within tolerance";
  return fell ? "improved" : "same totals";
}

void add_figures(Sheet& sheet, const Digest& digest) {
  const Spend total = digest.total();
  std::vector<Cells> rows{{resource_label("cpu"), grouped(total.cpu), ""}};
  for (const DigestRow& phase : digest.phases)
    rows.push_back(
        {"  " + phase.name, grouped(phase.spend.cpu), percent(phase.spend.cpu, total.cpu)});
  rows.push_back({resource_label("memory"), grouped(total.memory), ""});
  rows.push_back({resource_label("fee"), grouped(total.fee), ""});
  sheet.table("", "lrr", rows);
}

// A call can be past its limit with no change to blame.
void add_costliest(Sheet& sheet, const Digest& digest, const Measure& measure, std::size_t most) {
  DigestRows all = digest.lines;
  if (all.empty()) {
    all = digest.functions;
    all.insert(all.end(), digest.host.begin(), digest.host.end());
  }
  const auto cost = [&](const DigestRow& row) { return row.spend.*measure.of; };
  std::ranges::stable_sort(all, std::greater(), cost);
  std::vector<Cells> rows{{"Cost", digest.lines.empty() ? "In" : "Line", "Function"}};
  for (const DigestRow& row : all) {
    if (cost(row) == 0 || (most != 0 && rows.size() > most)) break;
    rows.push_back(
        {grouped(cost(row)), digest.lines.empty() ? row.contract : line_label(row), row.name});
  }
  sheet.table(fmt::format("The costliest, in {}:", measure.label), "rll", rows);
}

std::vector<std::string> remarks_on(const CallStanding& call) {
  std::vector<std::string> remarks = call.objections;
  remarks.insert(remarks.end(), call.past_limits.begin(), call.past_limits.end());
  if (!call.now) return remarks;
  if (!call.old_result.empty()) {
    remarks.push_back(
        fmt::format("Its result was {} and is now {}", call.old_result, call.now->result));
  } else if (call.now->status != Status::success) {
    remarks.push_back("It fails with " + call.now->result);
  }
  if (call.comparison) {
    remarks.insert(remarks.end(), call.comparison->warnings.begin(),
                   call.comparison->warnings.end());
  } else {
    for (const std::string& doubt : call.now->doubts) remarks.push_back("It " + doubt + ".");
  }
  return remarks;
}

bool has_changed(const CallStanding& call) {
  return call.comparison && call.comparison->has_changes();
}

// By the first measure that changed, and by the one that fails a check if that is another.
void add_causes(Sheet& sheet, const CallStanding& call, bool is_check, std::size_t rows) {
  bool is_first = true;
  for (const Measure& measure : measures) {
    if (!call.comparison || ranked_changes(call.comparison->functions, measure).empty()) continue;
    if (std::exchange(is_first, false) || (is_check && !call.passes() && &measure == call.at_issue))
      add_changed_rows(sheet, *call.comparison, measure, rows);
  }
  if (!call.past_limits.empty()) add_costliest(sheet, call.now.value(), *call.at_issue, rows);
}

std::string verdict_on(const BenchReport& report) {
  const auto failed =
      static_cast<std::size_t>(std::ranges::count(report.calls, false, &CallStanding::passes));
  const std::string calls = counted(report.calls.size(), "call", "calls");
  if (report.against.empty())
    return fmt::format("Measured {}, with no earlier run to compare with.", calls);
  if (!report.is_check) return fmt::format("Compared {} with {}.", calls, report.against);
  if (report.passes()) return fmt::format("Check passed: {} against {}.", calls, report.against);
  if (failed == 0) return "Check failed: the calls did not do what was expected of them.";
  return fmt::format("Check failed: {} of {} against {}.", failed, calls, report.against);
}

Cells overview_of(const CallStanding& call, const BenchReport& report) {
  Cells cells{call.name};
  const auto changes = call.comparison ? call.comparison->resources : std::vector<ResourceChange>();
  for (const Measure& measure : measures) {
    std::string cell = call.now ? grouped(call.now->total().*measure.of) : "";
    for (const ResourceChange& each : changes) {
      if (each.name == measure.name && each.before != each.after)
        cell += " (" + relative_change(each.before, each.after) + ")";
    }
    cells.push_back(std::move(cell));
  }
  cells.push_back(trend_of(call, report));
  return cells;
}

}  // namespace

bool BenchReport::passes() const {
  return failures.empty() && (!is_check || std::ranges::all_of(calls, &CallStanding::passes));
}

std::string bench_text(const BenchReport& report, std::size_t rows) {
  Sheet sheet;
  for (const CallStanding& call : report.calls) {
    std::vector<std::string> lines{fmt::format("{}{}: {}", call.name,
                                               call.now ? " (" + call.now->call + ")" : "",
                                               trend_of(call, report))};
    for (const std::string& remark : remarks_on(call)) lines.push_back("  " + remark);
    sheet.paragraph(lines);
    if (has_changed(call)) {
      add_totals(sheet, *call.comparison, true);
    } else if (call.now) {
      add_figures(sheet, *call.now);
    }
    add_causes(sheet, call, report.is_check, rows);
  }
  for (const std::string& note : report.notes) sheet.paragraph({"Note: " + note});
  sheet.paragraph({verdict_on(report)});
  return sheet.text();
}

std::string bench_markdown(const BenchReport& report, std::size_t rows) {
  // GitHub refuses a comment of more than 65,536 characters.
  constexpr std::size_t room = 55'000;
  Sheet sheet(true);
  sheet.heading("Contract costs in " + report.suite);
  sheet.paragraph({verdict_on(report)});
  sheet.paragraph(report.failures);
  sheet.paragraph(report.notes);
  std::vector<Cells> overview{
      {"Call", "CPU instructions", "Memory, bytes", "Fee, stroops", "Verdict"}};
  for (const CallStanding& call : report.calls) overview.push_back(overview_of(call, report));
  sheet.table("", "lrrrl", overview);

  std::vector<const CallStanding*> detailed;
  for (const CallStanding& call : report.calls) {
    if (has_changed(call) || !remarks_on(call).empty()) detailed.push_back(&call);
  }
  std::ranges::stable_partition(detailed, [](const CallStanding* call) { return !call->passes(); });
  for (const CallStanding* call : detailed) {
    if (sheet.text().size() > room) {
      sheet.paragraph({"There is no room for the details of the other calls."});
      break;
    }
    sheet.heading(call->name + " (" + trend_of(*call, report) + ")", 4);
    sheet.paragraph(remarks_on(*call));
    if (has_changed(*call)) add_totals(sheet, *call->comparison, true);
    add_causes(sheet, *call, report.is_check, rows);
  }
  return sheet.text();
}

}  // namespace soroprof
