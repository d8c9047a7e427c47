#include "features/gate/bench_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "features/compare/reports.h"

namespace soroprof {
namespace {

std::string trend_of(const GateResult& call, const BenchReport& report) {
  if (!call.now) return "missing";
  if (call.diverged) return "diverged";
  if (!call.past_limits.empty()) return "past its limit";
  if (!call.comparison) return report.against.empty() ? "measured" : "new";
  if (!call.comparison->conflicts.empty()) return "not comparable";
  if (!call.comparison->has_changes()) return "no change";
  bool rose = false;
  bool fell = false;
  for (const auto& [name, before, after] : call.comparison->resources) {
    if (std::ranges::count(cost_metrics, name, &Metric::name) == 0) continue;
    rose = rose || after > before;
    fell = fell || after < before;
  }
  if (!call.failures.empty()) return fell ? "regressed in part" : "regressed";
  if (rose && !fell) return "within tolerance";
  return fell ? "improved" : "same totals";
}

void add_figures(ReportWriter& writer, const CostSummary& summary) {
  const Cost total = summary.total();
  std::vector<Cells> rows{{resource_label("cpu"), grouped(total.cpu), ""}};
  for (const CostRow& phase : summary.phases)
    rows.push_back(
        {"  " + phase.name, grouped(phase.cost.cpu), percent(phase.cost.cpu, total.cpu)});
  rows.push_back({resource_label("memory"), grouped(total.memory), ""});
  rows.push_back({resource_label("fee"), grouped(total.fee), ""});
  writer.table("", "lrr", rows);
}

// A call can be past its limit with no change to blame.
void add_costliest(ReportWriter& writer, const CostSummary& summary, const Metric& metric,
                   std::size_t most) {
  CostRows all = summary.lines;
  if (all.empty()) {
    all = summary.functions;
    append(all, summary.host);
  }
  const auto cost = [&](const CostRow& row) { return row.cost.*metric.of; };
  std::ranges::stable_sort(all, std::greater(), cost);
  std::vector<Cells> rows{{"Cost", summary.lines.empty() ? "In" : "Line", "Function"}};
  for (const CostRow& row : all) {
    if (cost(row) == 0 || (most != 0 && rows.size() > most)) break;
    rows.push_back({grouped(cost(row)),
                    summary.lines.empty() ? row.contract.text() : line_label(row), row.title()});
  }
  writer.table(fmt::format("The costliest, in {}:", metric.label), "rll", rows);
}

std::vector<std::string> remarks_on(const GateResult& call) {
  std::vector<std::string> remarks = call.failures;
  append(remarks, call.past_limits);
  if (!call.now) return remarks;
  if (!call.old_result.empty()) {
    remarks.push_back(
        fmt::format("Its result was {} and is now {}", call.old_result, call.now->result));
  } else if (call.now->status != Status::success) {
    remarks.push_back("It fails with " + call.now->result);
  }
  if (call.comparison) {
    append(remarks, call.comparison->warnings);
  } else {
    for (const std::string& doubt : call.now->doubts) remarks.push_back("It " + doubt + ".");
  }
  return remarks;
}

bool has_changes(const GateResult& call) {
  return call.comparison && call.comparison->has_changes();
}

// By the first measure that changed, and by the one that fails a check if that is another.
void add_causes(ReportWriter& writer, const GateResult& call, bool is_check, std::size_t rows) {
  bool is_first = true;
  for (const Metric& metric : cost_metrics) {
    if (!call.comparison || ranked_changes(call.comparison->functions, metric).empty()) continue;
    if (std::exchange(is_first, false) || (is_check && !call.passes() && &metric == call.at_issue))
      add_changed_rows(writer, *call.comparison, metric, rows);
  }
  if (!call.past_limits.empty()) add_costliest(writer, call.now.value(), *call.at_issue, rows);
}

std::string verdict_on(const BenchReport& report) {
  const auto failed =
      static_cast<std::size_t>(std::ranges::count(report.calls, false, &GateResult::passes));
  const std::string calls = counted(report.calls.size(), "call", "calls");
  if (report.against.empty())
    return fmt::format("Measured {}, with no earlier run to compare with.", calls);
  if (!report.is_check) return fmt::format("Compared {} with {}.", calls, report.against);
  if (report.passes()) return fmt::format("Check passed: {} against {}.", calls, report.against);
  if (failed == 0) return "Check failed: the calls did not do what was expected of them.";
  return fmt::format("Check failed: {} of {} against {}.", failed, calls, report.against);
}

Cells overview_of(const GateResult& call, const BenchReport& report) {
  Cells cells{call.name};
  const auto changes = call.comparison ? call.comparison->resources : std::vector<ResourceChange>();
  for (const Metric& metric : cost_metrics) {
    std::string cell = call.now ? grouped(call.now->total().*metric.of) : "";
    for (const ResourceChange& each : changes) {
      if (each.name == metric.name && each.before != each.after)
        cell += " (" + relative_change(each.before, each.after) + ")";
    }
    cells.push_back(std::move(cell));
  }
  cells.push_back(trend_of(call, report));
  return cells;
}

Json gate_result_json(const GateResult& result) {
  Json json{{"name", result.name}};
  if (result.now) json.update(cost_summary_json(*result.now));
  json["failures"] = result.failures;
  for (const std::string& failure : result.past_limits) json["failures"].push_back(failure);
  if (result.comparison) add_comparison_json(json, *result.comparison, *result.at_issue);
  return json;
}

}  // namespace

bool BenchReport::passes() const {
  return failures.empty() && (!is_check || std::ranges::all_of(calls, &GateResult::passes));
}

std::string bench_text(const BenchReport& report, std::size_t rows) {
  ReportWriter writer;
  for (const GateResult& call : report.calls) {
    std::vector<std::string> lines{fmt::format("{}{}: {}", call.name,
                                               call.now ? " (" + call.now->call + ")" : "",
                                               trend_of(call, report))};
    for (const std::string& remark : remarks_on(call)) lines.push_back("  " + remark);
    writer.paragraph(lines);
    if (has_changes(call)) {
      add_totals(writer, *call.comparison, true);
    } else if (call.now) {
      add_figures(writer, *call.now);
    }
    add_causes(writer, call, report.is_check, rows);
  }
  for (const std::string& note : report.notes) writer.paragraph({"Note: " + note});
  writer.paragraph({verdict_on(report)});
  return writer.text();
}

std::string bench_markdown(const BenchReport& report, std::size_t rows) {
  // GitHub refuses a comment of more than 65,536 characters.
  constexpr std::size_t room = 55'000;
  ReportWriter writer(true);
  writer.heading("Contract costs in " + report.suite);
  writer.paragraph({verdict_on(report)});
  writer.paragraph(report.failures);
  writer.paragraph(report.notes);
  std::vector<Cells> overview{
      {"Call", "CPU instructions", "Memory, bytes", "Fee, stroops", "Verdict"}};
  for (const GateResult& call : report.calls) overview.push_back(overview_of(call, report));
  writer.table("", "lrrrl", overview);

  std::vector<const GateResult*> detailed;
  for (const GateResult& call : report.calls) {
    if (has_changes(call) || !remarks_on(call).empty()) detailed.push_back(&call);
  }
  std::ranges::stable_partition(detailed, [](const GateResult* call) { return !call->passes(); });
  for (const GateResult* call : detailed) {
    if (writer.text().size() > room) {
      writer.paragraph({"There is no room for the details of the other calls."});
      break;
    }
    writer.heading(call->name + " (" + trend_of(*call, report) + ")", 4);
    writer.paragraph(remarks_on(*call));
    if (has_changes(*call)) add_totals(writer, *call->comparison, true);
    add_causes(writer, *call, report.is_check, rows);
  }
  return writer.text();
}

Json bench_json(const BenchReport& report) {
  return {{"format", "soroprof-bench"},
          {"version", 1},
          {"against", or_null(report.against)},
          {"passed", report.passes()},
          {"failures", report.failures},
          {"notes", report.notes},
          {"calls", mapped(report.calls, gate_result_json)}};
}

}  // namespace soroprof
