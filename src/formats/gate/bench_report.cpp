#include "formats/gate/bench_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "formats/changes/changes.h"
#include "formats/gate/overview.h"
#include "formats/text/unknowns_report.h"
#include "formats/year/year_report.h"

namespace soroprof {
namespace {

Table figures_table(const CostSummary& summary) {
  const Cost total = summary.total();
  Table table{"", "lrr"};
  table.add({label_of(Resource::cpu), grouped(total.cpu)});
  for (const CostRow& phase : summary.phases)
    table.add({"  " + phase.name, grouped(phase.cost.cpu), percent(phase.cost.cpu, total.cpu)});
  table.add({label_of(Resource::memory), grouped(total.memory)});
  table.add({label_of(Resource::fee), grouped(total.fee)});
  return table;
}

// A call can be past its limit although nothing changed, so this shows where its cost is.
Table costliest_rows(const CostSummary& summary, const Metric& metric, std::size_t most) {
  const bool has_lines = !summary.lines.empty();
  CostRows all = has_lines ? summary.lines : summary.functions;
  if (!has_lines) append(all, summary.host);
  const auto cost = [&](const CostRow& row) { return row.cost.*metric.of; };
  std::erase_if(all, [&](const CostRow& row) { return cost(row) == 0; });
  std::ranges::stable_sort(all, std::greater(), cost);
  Table table{fmt::format("The costliest, in {}:", metric.label),
              "rll",
              {"Cost", has_lines ? "Line" : "In", "Function"}};
  for (const CostRow& row : top_of(all, most))
    table.add({grouped(cost(row)), has_lines ? line_label(row) : row.contract.text(), row.title()});
  return table;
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

// The rows that changed, by the metric that is at issue, or else by the first that changed.
void add_causes(Document& document, const GateResult& call, std::size_t rows) {
  for (const Metric& metric : cost_metrics) {
    if (!call.comparison || ranked_changes(call.comparison->functions, metric).empty()) continue;
    document.add(changed_rows(*call.comparison, call.rise > 0 ? *call.at_issue : metric, rows));
    break;
  }
  if (!call.past_limits.empty()) document.add(costliest_rows(*call.now, *call.at_issue, rows));
}

void add_call(Document& document, const GateResult& call, const BenchReport& report,
              std::size_t rows) {
  Lines lines{fmt::format("{}{}: {}", call.name,
                          call.now && !report.has_many_calls ? " (" + call.now->call + ")" : "",
                          trend_of(call, report))};
  append(lines, prefixed("  ", remarks_on(call)));
  document.paragraph(lines);
  if (has_changes(call)) {
    document.add(totals_table(*call.comparison, true));
  } else if (call.now) {
    document.add(figures_table(*call.now));
  }
  add_causes(document, call, rows);
}

bool has_details(const GateResult& call) { return has_changes(call) || !remarks_on(call).empty(); }

Json code_result_json(const CodeResult& code) {
  return {{"name", code.name},
          {"cost", code_cost_json(code.now)},
          {"before", code.before ? code_cost_json(*code.before) : Json()},
          {"failures", failures_json(code)}};
}

Json gate_result_json(const GateResult& result) {
  Json json{{"name", result.name}};
  if (result.now) json.update(cost_summary_json(*result.now));
  json["failures"] = failures_json(result);
  if (result.varies) json["varies"] = true;
  if (result.comparison) add_comparison_json(json, *result.comparison, *result.at_issue);
  return json;
}

}  // namespace

Document bench_report(const BenchReport& report, std::size_t rows) {
  Document document;
  if (report.has_many_calls) {
    std::size_t shown = 0;
    for (const CallGroup& group : notable_calls(report)) {
      if (has_changes(*group.worst) || !group.worst->past_limits.empty()) {
        if (rows == 0 || ++shown <= rows) add_call(document, *group.worst, report, rows);
      }
    }
    document.add(overview_table(report, 0));
  } else {
    for (const GateResult& call : report.calls) add_call(document, call, report, rows);
  }
  document.add(code_table(report, false));
  if (report.year) document.paragraph({year_sentence(*report.year)});
  for (const std::string& note : report.notes) document.paragraph({"Note: " + note});
  document.paragraph(main_failures(report));
  document.paragraph(unknown_lines(report.unknowns));
  document.paragraph({verdict_on(report)});
  return document;
}

Document bench_comment(const BenchReport& report, std::size_t rows) {
  constexpr std::size_t rows_in_sight = 4;
  // GitHub refuses a comment of more than 65,536 characters.
  constexpr std::size_t room = 45'000;
  constexpr std::size_t most_folded_rows = 60;
  Document document;
  document.heading("Contract costs in " + report.suite);
  document.paragraph({verdict_on(report)});
  document.paragraph(report.failures);
  document.paragraph(unknown_lines(report.unknowns));
  document.paragraph(main_failures(report));
  if (report.year) document.paragraph({year_sentence(*report.year)});
  document.paragraph(report.notes);
  document.add(overview_table(report, rows_in_sight));
  document.add(code_table(report, true));

  Document details;
  const std::vector<CallGroup> groups = notable_calls(report);
  if (groups.size() > rows_in_sight) details.add(overview_table(report, most_folded_rows));
  for (const CallGroup& group : groups) {
    const GateResult& call = *group.worst;
    if (!has_details(call)) continue;
    if (details.markdown().size() > room) {
      details.paragraph({"There is no room for the details of the other calls."});
      break;
    }
    details.heading(call.name + " (" + trend_of(call, report) + ")", 4);
    details.paragraph(remarks_on(call));
    if (has_changes(call)) details.add(totals_table(*call.comparison, true));
    add_causes(details, call, rows);
  }
  details.add(code_table(report, false));
  document.fold("Details", details);
  return document;
}

Json failures_json(const GateFindings& findings) {
  Lines all = findings.failures;
  append(all, findings.past_limits);
  return all;
}

Json code_cost_json(const CodeCost& cost) {
  return {{"wasm_bytes", cost.wasm_bytes}, {"code_rent", cost.code_rent}};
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
  if (report.year) json["year"] = charges_json(*report.year);
  add_verdict_json(json, report.verdict(), report.unknowns);
  return json;
}

}  // namespace soroprof
