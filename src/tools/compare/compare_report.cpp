#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/text/unknowns_report.h"
#include "tools/compare/replay_report.h"

namespace soroprof {
namespace {

Json behaviour_json(const BehaviourComparison& behaviour) {
  if (!behaviour.changes) return {};
  return {{"same", or_null(behaviour.is_same())},
          {"changes", behaviour_changes_json(*behaviour.changes)}};
}

}  // namespace

Lines sentences_of(const std::vector<BehaviourChange>& changes) {
  constexpr std::size_t most_of_each = 3;
  const auto shown = [](const std::string& text) { return text.empty() ? "none" : text; };
  Lines sentences;
  for (const std::string aspect : behaviour_aspects) {
    std::size_t count = 0;
    for (const BehaviourChange& change : changes) {
      if (change.aspect != aspect || ++count > most_of_each) continue;
      sentences.push_back(fmt::format("  {}{}: {} → {}", aspect,
                                      change.subject.empty() ? "" : ", " + change.subject,
                                      shown(change.before), shown(change.after)));
    }
    if (count > most_of_each)
      sentences.push_back(fmt::format("  {}: {}", aspect, and_more(count - most_of_each)));
  }
  return sentences;
}

Json behaviour_changes_json(const std::vector<BehaviourChange>& changes) {
  const auto json_of = [](const BehaviourChange& change) {
    return Json{{"aspect", change.aspect},
                {"subject", or_null(change.subject)},
                {"before", or_null(change.before)},
                {"after", or_null(change.after)}};
  };
  return mapped(changes, json_of);
}

Lines warnings_and_notes(const Comparison& costs, const Lines& notes) {
  Lines lines = prefixed("Warning: ", costs.conflicts);
  append(lines, prefixed("Warning: ", costs.warnings));
  append(lines, prefixed("Note: ", notes));
  return lines;
}

Lines behaviour_sentences(const CallComparison& compared) {
  const BehaviourComparison& behaviour = compared.behaviour;
  if (behaviour.is_same() == true) {
    return {compared.after.status == Status::success
                ? "Behaviour is the same: result, events, writes and auth."
                : "Behaviour is the same: both fail with " + compared.after.result};
  }
  Lines sentences{"Behaviour differs:"};
  if (!behaviour.changes) {
    sentences = {"Behaviour is unknown, and was not compared."};
  } else if (!behaviour.is_same()) {
    sentences = {behaviour.changes->empty() ? "Behaviour is unknown."
                                            : "Behaviour is unknown. As it was run, it differs:"};
  }
  if (behaviour.changes) append(sentences, sentences_of(*behaviour.changes));
  append(sentences, unknown_lines(behaviour.unknowns));
  return sentences;
}

Document compare_report(const CallComparison& compared, const CompareView& view) {
  const Comparison& costs = compared.costs;
  Document report;
  const bool same_call = compared.before.call == compared.after.call;
  report.heading(same_call ? compared.after.call
                           : compared.before.call + " → " + compared.after.call);
  report.paragraph(warnings_and_notes(costs, compared.notes));
  report.add(totals_table(costs, costs.has_changes()));
  if (!costs.has_changes()) report.paragraph({"No difference in cost."});
  report.paragraph(behaviour_sentences(compared));
  report.add(changed_rows(costs, *view.metric, view.rows));
  return report;
}

Json compare_json(const CallComparison& compared, const Metric& metric) {
  Json json{{"format", "soroprof-comparison"},
            {"version", 1},
            {"before", cost_summary_json(compared.before)},
            {"after", cost_summary_json(compared.after)},
            {"behaviour", behaviour_json(compared.behaviour)},
            {"notes", compared.notes}};
  add_verdict_json(json, compared.behaviour.verdict(), compared.behaviour.unknowns);
  add_comparison_json(json, compared.costs, metric);
  return json;
}

}  // namespace soroprof
