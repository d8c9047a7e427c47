#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "embedded/compare_script.h"
#include "embedded/compare_style.h"
#include "formats/flamegraph/formats.h"
#include "tools/compare/reports.h"

namespace soroprof {

namespace {

Json figures_json(const std::optional<Cost>& cost) {
  return cost ? Json::array({cost->cpu, cost->memory, cost->fee}) : Json();
}

Json rows_json(const RowChanges& changes, bool are_lines) {
  return mapped(changes, [&](const RowChange& change) {
    const CostRow& row = change.row();
    return Json{{"name", are_lines ? line_label(row) : row.title()},
                {"place", are_lines ? row.title() : row.place()},
                {"before", change.before ? figures_json(change.before->cost) : Json()},
                {"after", change.after ? figures_json(change.after->cost) : Json()}};
  });
}

Json side_json(const RunName& name, const CostSummary& summary) {
  return {{"call", name.call}, {"details", name.details}, {"hasLines", !summary.lines.empty()}};
}

Json code_json(const CodeResult& code) {
  const CodeCost before = code.before.value_or(CodeCost());
  return {{"name", code.name},
          {"bytes", {before.wasm_bytes, code.now.wasm_bytes}},
          {"rent", {before.code_rent, code.now.code_rent}}};
}

Json diff_data(const CallComparison& compared, const PageFindings& findings, const Metric& metric) {
  const Comparison& costs = compared.costs;
  Json data{{"call", compared.after.call},
            {"before", side_json(compared.before_name, compared.before)},
            {"after", side_json(compared.after_name, compared.after)},
            {"measure", &metric - cost_metrics.data()},
            {"warnings", costs.conflicts},
            {"notes", compared.notes},
            {"behaviour", findings.lines},
            {"code", mapped(findings.code, code_json)},
            {"sameBehaviour", findings.has_same_behaviour},
            {"functions", rows_json(costs.functions, false)},
            {"lines", rows_json(costs.lines, true)},
            {"keys", rows_json(costs.keys, false)}};
  for (const std::string& warning : costs.warnings) data["warnings"].push_back(warning);
  for (const Metric& each : cost_metrics) data["measures"].push_back(label_of(each.resource));
  for (const PathChange& path : compared.paths) {
    data["paths"].push_back(Json::array(
        {path.parent, path.function, figures_json(path.before), figures_json(path.after)}));
  }
  return data;
}

}  // namespace

std::string diff_page(const CallComparison& compared, const PageFindings& findings,
                      const Metric& metric) {
  return standalone_page(compared.after.call + ", before and after", embedded::compare_script(),
                         embedded::compare_style(), diff_data(compared, findings, metric));
}

std::string diff_page(const CallComparison& compared, const Metric& metric) {
  return diff_page(compared, {behaviour_sentences(compared), compared.behaviour.is_same() == true},
                   metric);
}

std::string diff_folded(const CallComparison& compared, const Metric& metric) {
  std::vector<std::string> stacks;
  std::string text;
  for (const PathChange& path : compared.paths) {
    const std::string name =
        replaced(compared.costs.functions[path.function].row().title(), ";", ",");
    stacks.push_back(stacks.empty() ? name : stacks[path.parent] + ";" + name);
    const std::uint64_t before = path.before.value_or(Cost()).*metric.of;
    const std::uint64_t after = path.after.value_or(Cost()).*metric.of;
    if (before != 0 || after != 0) text += fmt::format("{} {} {}\n", stacks.back(), before, after);
  }
  return text;
}

}  // namespace soroprof
