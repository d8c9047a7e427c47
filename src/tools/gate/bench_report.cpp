#include "tools/gate/bench_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "formats/changes/changes.h"
#include "formats/text/unknowns_report.h"
#include "tools/gate/overview.h"

namespace soroprof {
namespace {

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

// By the measure that is at issue, or else by the first that changed.
void add_causes(ReportWriter& writer, const GateResult& call, std::size_t rows) {
  for (const Metric& metric : cost_metrics) {
    if (!call.comparison || ranked_changes(call.comparison->functions, metric).empty()) continue;
    add_changed_rows(writer, *call.comparison, call.rise > 0 ? *call.at_issue : metric, rows);
    break;
  }
  if (!call.past_limits.empty()) add_costliest(writer, call.now.value(), *call.at_issue, rows);
}

void add_call(ReportWriter& writer, const GateResult& call, const BenchReport& report,
              std::size_t rows) {
  std::vector<std::string> lines{fmt::format(
      "{}{}: {}", call.name, call.now && !report.has_many_calls ? " (" + call.now->call + ")" : "",
      trend_of(call, report))};
  for (const std::string& remark : remarks_on(call)) lines.push_back("  " + remark);
  writer.paragraph(lines);
  if (has_changes(call)) {
    add_totals(writer, *call.comparison, true);
  } else if (call.now) {
    add_figures(writer, *call.now);
  }
  add_causes(writer, call, rows);
}

bool has_details(const GateResult& call) { return has_changes(call) || !remarks_on(call).empty(); }

Json code_result_json(const CodeResult& code) {
  const auto figures = [](const CodeCost& cost) {
    return Json{{"wasm_bytes", cost.wasm_bytes}, {"code_rent", cost.code_rent}};
  };
  Json json{{"name", code.name},
            {"cost", figures(code.now)},
            {"before", code.before ? figures(*code.before) : Json()},
            {"failures", code.failures}};
  for (const std::string& failure : code.past_limits) json["failures"].push_back(failure);
  return json;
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

Verdict BenchReport::verdict() const {
  const auto holds = [&](const GateFindings& findings) {
    return is_check ? findings.passes() : !enforces_limits || findings.past_limits.empty();
  };
  return unknowns.verdict(!failures.empty() || !std::ranges::all_of(calls, holds) ||
                          !std::ranges::all_of(code, holds));
}

std::string bench_text(const BenchReport& report, std::size_t rows) {
  ReportWriter writer;
  if (report.has_many_calls) {
    std::size_t shown = 0;
    for (const CallGroup& group : notable_calls(report)) {
      if (has_changes(*group.worst) || !group.worst->past_limits.empty()) {
        if (rows == 0 || ++shown <= rows) add_call(writer, *group.worst, report, rows);
      }
    }
    add_overview(writer, report, 0);
  } else {
    for (const GateResult& call : report.calls) add_call(writer, call, report, rows);
  }
  add_code_table(writer, report, false);
  for (const std::string& note : report.notes) writer.paragraph({"Note: " + note});
  add_lead(writer, report);
  writer.paragraph(unknown_lines(report.unknowns));
  writer.paragraph({verdict_on(report)});
  return writer.text();
}

std::string bench_markdown(const BenchReport& report, std::size_t rows) {
  constexpr std::size_t rows_in_sight = 4;
  // GitHub refuses a comment of more than 65,536 characters.
  constexpr std::size_t room = 45'000;
  constexpr std::size_t most_folded_rows = 60;
  ReportWriter writer(true);
  writer.heading("Contract costs in " + report.suite);
  writer.paragraph({verdict_on(report)});
  writer.paragraph(report.failures);
  writer.paragraph(unknown_lines(report.unknowns));
  add_lead(writer, report);
  writer.paragraph(report.notes);
  add_overview(writer, report, rows_in_sight);
  add_code_table(writer, report, true);

  ReportWriter details(true);
  const std::vector<CallGroup> groups = notable_calls(report);
  if (groups.size() > rows_in_sight) add_overview(details, report, most_folded_rows);
  for (const CallGroup& group : groups) {
    const GateResult& call = *group.worst;
    if (!has_details(call)) continue;
    if (details.text().size() > room) {
      details.paragraph({"There is no room for the details of the other calls."});
      break;
    }
    details.heading(call.name + " (" + trend_of(call, report) + ")", 4);
    details.paragraph(remarks_on(call));
    if (has_changes(call)) add_totals(details, *call.comparison, true);
    add_causes(details, call, rows);
  }
  add_code_table(details, report, false);
  writer.fold("Details", details);
  return writer.text();
}

Json bench_json(const BenchReport& report) {
  Json json{{"format", "soroprof-bench"},
            {"version", 1},
            {"against", or_null(report.against)},
            {"passed", report.passes()},
            {"failures", report.failures},
            {"notes", report.notes},
            {"calls", mapped(report.calls, gate_result_json)},
            {"code", mapped(report.code, code_result_json)}};
  add_verdict_json(json, report.verdict(), report.unknowns);
  return json;
}

}  // namespace soroprof
