#include "report/comparison_json.h"

#include <algorithm>

#include "base/json.h"

namespace soroprof {
namespace {

Json change_json(const RowChange& change) {
  const DigestRow& row = change.row();
  const auto line_of = [](const std::optional<DigestRow>& side) {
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

Json digest_json(const Digest& digest) {
  Json json{{"call", digest.call},
            {"protocol", digest.protocol},
            {"status", name_of(digest.status)},
            {"result", digest.result},
            {"cost", digest.resources}};
  for (const DigestRow& phase : digest.phases)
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

Json standing_json(const CallStanding& standing) {
  Json json{{"name", standing.name}};
  if (standing.now) json.update(digest_json(*standing.now));
  json["failures"] = standing.objections;
  for (const std::string& failure : standing.past_limits) json["failures"].push_back(failure);
  if (standing.comparison) add_comparison_json(json, *standing.comparison, *standing.at_issue);
  return json;
}

}  // namespace soroprof
