#include "base/json.h"
#include "formats/changes/changes.h"

namespace soroprof {
namespace {

Json change_json(const RowChange& change) {
  const CostRow& row = change.row();
  const auto line_of = [](const std::optional<CostRow>& side) {
    return side && side->line != 0 ? Json(side->line) : Json();
  };
  Json json{{"name", row.name},
            {"contract", or_null(row.contract.text())},
            {"file", or_null(row.file)},
            {"line", line_of(change.after)},
            {"line_before", line_of(change.before)},
            {"change", "changed"},
            {"before", cost_json(change.cost_before())},
            {"after", cost_json(change.cost_after())}};
  if (!change.before) json["change"] = "new";
  if (!change.after) json["change"] = "removed";
  for (const Metric& metric : cost_metrics) json["delta"][metric.name] = change.delta(metric);
  return json;
}

// The rows that changed, the largest change in `metric` first.
Json changes_json(const RowChanges& rows, const Metric& metric) {
  Json json = mapped(ranked_changes(rows, metric), change_json);
  for (const RowChange& row : rows) {
    if (row.delta(metric) == 0 && row.cost_before() != row.cost_after())
      json.push_back(change_json(row));
  }
  return json;
}

}  // namespace

Json cost_json(const Cost& cost) {
  return {{"cpu", cost.cpu}, {"memory", cost.memory}, {"fee", cost.fee}};
}

Json resources_json(const ResourceUse& resources) {
  Json json = Json::object();
  for (const auto& [resource, used] : resources) json[name_of(resource)] = used;
  return json;
}

Json cost_summary_json(const CostSummary& summary) {
  Json json{{"call", summary.call},
            {"protocol", summary.protocol},
            {"status", name_of(summary.status)},
            {"result", summary.result},
            {"cost", resources_json(summary.resources)}};
  for (const CostRow& phase : summary.phases)
    json["phases"][phase.name] = {{"cpu", phase.cost.cpu}, {"memory", phase.cost.memory}};
  return json;
}

void add_comparison_json(Json& report, const Comparison& comparison, const Metric& metric) {
  for (const auto& [resource, before, after] : comparison.resources)
    report["delta"][name_of(resource)] = delta_of(before, after);
  report["functions"] = changes_json(comparison.functions, metric);
  report["lines"] = changes_json(comparison.lines, metric);
  report["keys"] = changes_json(comparison.keys, metric);
  report["comparable"] = comparison.conflicts.empty();
  report["warnings"] = comparison.conflicts;
  for (const std::string& warning : comparison.warnings) report["warnings"].push_back(warning);
}

}  // namespace soroprof
