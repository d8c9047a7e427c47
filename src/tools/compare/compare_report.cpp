#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/text/unknowns_report.h"
#include "tools/compare/reports.h"

namespace soroprof {
namespace {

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

Json behaviour_json(const BehaviourComparison& behaviour) {
  if (!behaviour.changes) return {};
  return {{"same", or_null(behaviour.is_same())},
          {"changes", behaviour_changes_json(*behaviour.changes)}};
}

std::string coverage_sentence(const Coverage& build) {
  constexpr std::size_t most_functions = 12;
  std::string sentence = fmt::format(
      "No call ran {}{} of {}: {} of its {} instructions.", build.is_whole() ? "" : "up to ",
      percent(build.instructions_not_run(), build.instructions()), build.name(),
      grouped(build.instructions_not_run()), grouped(build.instructions()));
  if (build.instructions_not_run() == 0) sentence = "The calls ran all of " + build.name() + ".";
  if (!build.uncalled().empty())
    sentence += fmt::format(" Never called: {}.", listed(build.uncalled(), most_functions));
  return sentence;
}

Json coverage_json(const Coverage& build) {
  return {{"build", build.name()},
          {"instructions", build.instructions()},
          {"not_run", build.instructions_not_run()},
          {"is_whole", build.is_whole()},
          {"uncalled", build.uncalled()}};
}

Lines warnings_and_notes(const Comparison& costs, const Lines& notes) {
  Lines lines = prefixed("Warning: ", costs.conflicts);
  append(lines, prefixed("Warning: ", costs.warnings));
  append(lines, prefixed("Note: ", notes));
  return lines;
}

// With `most` 0, all of them.
Lines call_lines(const std::string& title, const std::vector<ReplayedCall>& calls,
                 std::size_t most) {
  if (calls.empty()) return {};
  Lines lines{fmt::format("{} ({}):", title, grouped(calls.size()))};
  const auto shown = top_of(calls, most);
  for (const ReplayedCall& call : shown) {
    lines.push_back(call.name.empty() ? fmt::format("  {}, ledger {}, {}", call.transaction,
                                                    call.ledger, call.call)
                                      : "  " + call.name);
    append(lines, prefixed("  ", sentences_of(call.behaviour)));
    if (!call.remark.empty()) lines.push_back("    " + call.remark);
  }
  if (shown.size() < calls.size())
    lines.push_back(
        fmt::format("  {}, which --top 0 shows", and_more(calls.size() - shown.size())));
  return lines;
}

Table entry_point_table(const UpgradeReplay& replay, const Metric& metric) {
  Table table{fmt::format("By the function that the transaction calls, in {}:", metric.label),
              "rrrrrl",
              {"Calls", "Before", "After", "Change", "", "Called"}};
  for (const auto& [name, entry] : replay.entry_points) {
    const std::uint64_t before = entry.before.*metric.of;
    const std::uint64_t after = entry.after.*metric.of;
    table.add({grouped(entry.calls), grouped(before), grouped(after),
               absolute_change(before, after), relative_change(before, after), name});
  }
  return table;
}

Json calls_json(const std::vector<ReplayedCall>& calls) {
  Json json = Json::array();
  for (const ReplayedCall& call : calls) {
    json.push_back(call.name.empty()
                       ? Json{{"transaction", call.transaction}, {"ledger", call.ledger}}
                       : Json{{"name", call.name}});
    json.back()["call"] = call.call;
    if (!call.remark.empty()) json.back()["remark"] = call.remark;
    if (!call.behaviour.empty()) json.back()["changes"] = behaviour_changes_json(call.behaviour);
  }
  return json;
}

}  // namespace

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

Document upgrade_replay_report(const UpgradeReplay& replay, const CompareView& view) {
  Document report;
  const bool is_past = replay.workload.empty();
  report.heading(fmt::format("{} {}, replayed on both builds",
                             counted(replay.replayed, "call", "calls"),
                             is_past ? "to " + replay.contract : "of " + replay.workload));
  Lines notes;
  if (is_past) notes.emplace_back("The fees leave out what was declared and not used.");
  if (const std::uint64_t others = replay.replayed - replay.total().calls; others > 0)
    notes.push_back(fmt::format("The costs leave out {} whose status changed.",
                                counted(others, "call", "calls")));
  if (replay.redeclared > 0) {
    notes.push_back(fmt::format(
        "{} on the chain, and had the footprint and resources that they need on both builds here.",
        counted(replay.redeclared, "call failed", "calls failed")));
  }
  report.paragraph(warnings_and_notes(replay.costs, notes));
  if (!replay.is_same()) {
    report.paragraph({"Whether the new code behaves the same is unknown."});
  } else if (*replay.is_same()) {
    report.paragraph({"Behaviour is the same in each of them: result, events, writes and auth."});
  }
  report.paragraph(unknown_lines(replay.unknowns));
  report.paragraph(mapped(replay.coverage, coverage_sentence));
  report.paragraph(call_lines("Calls whose behaviour differs", replay.differing, 0));
  report.paragraph(call_lines("Calls that do the same, but would fail as they were declared",
                              replay.outgrown, view.rows));
  report.paragraph(call_lines("Calls that were left out", replay.left_out, view.rows));
  report.add(totals_table(replay.costs, false));
  report.add(entry_point_table(replay, *view.metric));
  report.add(changed_rows(replay.costs, *view.metric, view.rows));
  return report;
}

Json upgrade_replay_json(const UpgradeReplay& replay, const Metric& metric) {
  const EntryPointCost total = replay.total();
  const bool is_past = replay.workload.empty();
  Json json{{"format", is_past ? "soroprof-traffic-comparison" : "soroprof-workload-comparison"},
            {"version", 1},
            {is_past ? "contract" : "workload", is_past ? replay.contract : replay.workload},
            {"calls", replay.replayed},
            {"redeclared", replay.redeclared},
            {"before", {{"cost", cost_json(total.before)}}},
            {"after", {{"cost", cost_json(total.after)}}},
            {"differing", calls_json(replay.differing)},
            {"outgrown", calls_json(replay.outgrown)},
            {"left_out", calls_json(replay.left_out)},
            {"behaviour", {{"same", or_null(replay.is_same())}}},
            {"coverage", mapped(replay.coverage, coverage_json)},
            {"entry_points", Json::array()}};
  add_verdict_json(json, replay.verdict(), replay.unknowns);
  for (const auto& [name, entry] : replay.entry_points) {
    json["entry_points"].push_back({{"call", name},
                                    {"calls", entry.calls},
                                    {"before", cost_json(entry.before)},
                                    {"after", cost_json(entry.after)}});
  }
  add_comparison_json(json, replay.costs, metric);
  json.erase("keys");
  return json;
}

}  // namespace soroprof
