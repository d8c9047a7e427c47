#include "features/compare/comparison_json.h"

#include <algorithm>

#include "base/json.h"

namespace soroprof {
namespace {

Json change_json(const RowChange& change) {
  const CostRow& row = change.row();
  const auto line_of = [](const std::optional<CostRow>& side) {
    return side && side->line != 0 ? Json(side->line) : Json();
  };
  Json json{{"name", row.name},
            {"contract", or_null(row.contract)},
            {"file", or_null(row.file)},
            {"line", line_of(change.after)},
            {"line_before", line_of(change.before)},
            {"change", "changed"},
            {"before", spend_json(change.spend_before())},
            {"after", spend_json(change.spend_after())}};
  if (!change.before) json["change"] = "new";
  if (!change.after) json["change"] = "removed";
  for (const Measure& measure : measures) json["delta"][measure.name] = change.delta(measure);
  return json;
}

}  // namespace

Json spend_json(const Spend& spend) {
  return {{"cpu", spend.cpu}, {"memory", spend.memory}, {"fee", spend.fee}};
}

Json cost_summary_json(const CostSummary& summary) {
  Json json{{"call", summary.call},
            {"protocol", summary.protocol},
            {"status", name_of(summary.status)},
            {"result", summary.result},
            {"cost", summary.resources}};
  for (const CostRow& phase : summary.phases)
    json["phases"][phase.name] = {{"cpu", phase.spend.cpu}, {"memory", phase.spend.memory}};
  return json;
}

Json changes_json(const RowChanges& rows, const Measure& measure) {
  Json json = Json::array();
  for (const RowChange& row : ranked_changes(rows, measure)) json.push_back(change_json(row));
  for (const RowChange& row : rows) {
    if (row.delta(measure) == 0 && row.spend_before() != row.spend_after())
      json.push_back(change_json(row));
  }
  return json;
}

void add_comparison_json(Json& report, const Comparison& comparison, const Measure& measure) {
  for (const ResourceChange& resource : comparison.resources)
    report["delta"][resource.name] = delta_of(resource.before, resource.after);
  report["functions"] = changes_json(comparison.functions, measure);
  report["lines"] = changes_json(comparison.lines, measure);
  report["keys"] = changes_json(comparison.keys, measure);
  report["comparable"] = comparison.conflicts.empty();
  report["warnings"] = comparison.conflicts;
  for (const std::string& warning : comparison.warnings) report["warnings"].push_back(warning);
}

}  // namespace soroprof
