#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "features/compare/reports.h"

namespace soroprof {
namespace {

using Sentences = std::vector<std::string>;

Sentences sentences_of(const std::vector<BehaviourChange>& changes) {
  constexpr std::size_t most_of_each = 3;
  const auto shown = [](const std::string& text) { return text.empty() ? "none" : text; };
  Sentences sentences;
  for (const std::string aspect : behaviour_aspects) {
    std::size_t count = 0;
    for (const BehaviourChange& change : changes) {
      if (change.aspect != aspect || ++count > most_of_each) continue;
      sentences.push_back(fmt::format("  {}{}: {} → {}", aspect,
                                      change.subject.empty() ? "" : ", " + change.subject,
                                      shown(change.before), shown(change.after)));
    }
    if (count > most_of_each)
      sentences.push_back(fmt::format("  {}: and {} more", aspect, grouped(count - most_of_each)));
  }
  return sentences;
}

Json behaviour_json(const std::vector<BehaviourChange>& changes) {
  const auto json_of = [](const BehaviourChange& change) {
    return Json{{"aspect", change.aspect},
                {"subject", or_null(change.subject)},
                {"before", or_null(change.before)},
                {"after", or_null(change.after)}};
  };
  return {{"same", changes.empty()}, {"changes", mapped(changes, json_of)}};
}

void add_warnings(ReportWriter& writer, const Comparison& costs, const Sentences& notes) {
  Sentences lines;
  for (const Sentences* all : {&costs.conflicts, &costs.warnings}) {
    for (const std::string& warning : *all) lines.push_back("Warning: " + warning);
  }
  for (const std::string& note : notes) lines.push_back("Note: " + note);
  writer.paragraph(lines);
}

// With `most` 0, all of them.
void add_calls(ReportWriter& writer, const std::string& title,
               const std::vector<ReplayedCall>& calls, std::size_t most) {
  if (calls.empty()) return;
  Sentences lines{fmt::format("{} ({}):", title, grouped(calls.size()))};
  std::size_t shown = 0;
  for (const ReplayedCall& call : calls) {
    if (most != 0 && shown++ == most) {
      lines.push_back(
          fmt::format("  and {} more, which --top 0 shows", grouped(calls.size() - most)));
      break;
    }
    lines.push_back(fmt::format("  {}, ledger {}, {}", call.transaction, call.ledger, call.call));
    for (const std::string& sentence : sentences_of(call.behaviour))
      lines.push_back("  " + sentence);
    if (!call.remark.empty()) lines.push_back("    " + call.remark);
  }
  writer.paragraph(lines);
}

Json calls_json(const std::vector<ReplayedCall>& calls) {
  Json json = Json::array();
  for (const ReplayedCall& call : calls) {
    json.push_back(
        {{"transaction", call.transaction}, {"ledger", call.ledger}, {"call", call.call}});
    if (!call.remark.empty()) json.back()["remark"] = call.remark;
    if (!call.behaviour.empty()) json.back()["changes"] = behaviour_json(call.behaviour)["changes"];
  }
  return json;
}

}  // namespace

Sentences behaviour_sentences(const CallComparison& compared) {
  if (!compared.behaviour) return {"Behaviour was not compared: a trace does not hold its call."};
  if (compared.behaviour->empty()) {
    return {compared.after.status == Status::success
                ? "Behaviour is the same: result, events, writes and auth."
                : "Behaviour is the same: both fail with " + compared.after.result};
  }
  Sentences sentences = sentences_of(*compared.behaviour);
  sentences.insert(sentences.begin(), "Behaviour differs:");
  return sentences;
}

std::string compare_text(const CallComparison& compared, const CompareView& view) {
  const Comparison& costs = compared.costs;
  ReportWriter writer(view.markdown);
  const bool same_call = compared.before.call == compared.after.call;
  writer.heading(same_call ? compared.after.call
                           : compared.before.call + " → " + compared.after.call);
  add_warnings(writer, costs, compared.notes);
  add_totals(writer, costs, costs.has_changes());
  if (!costs.has_changes()) writer.paragraph({"No difference in cost."});
  writer.paragraph(behaviour_sentences(compared));
  add_changed_rows(writer, costs, *view.metric, view.rows);
  return writer.text();
}

Json compare_json(const CallComparison& compared, const Metric& metric) {
  Json json{{"format", "soroprof-comparison"},
            {"version", 1},
            {"before", cost_summary_json(compared.before)},
            {"after", cost_summary_json(compared.after)},
            {"behaviour", compared.behaviour ? behaviour_json(*compared.behaviour) : Json()},
            {"notes", compared.notes}};
  add_comparison_json(json, compared.costs, metric);
  return json;
}

std::string upgrade_replay_text(const UpgradeReplay& replay, const CompareView& view) {
  ReportWriter writer(view.markdown);
  writer.heading(fmt::format("{} to {}, replayed on both builds",
                             counted(replay.replayed, "call", "calls"), replay.contract));
  Sentences notes{"The fees leave out what was declared and not used."};
  if (const std::uint64_t others = replay.replayed - replay.total().calls; others > 0)
    notes.push_back(fmt::format("The costs leave out {} whose status changed.",
                                counted(others, "call", "calls")));
  if (replay.redeclared > 0) {
    notes.push_back(fmt::format(
        "{} on the chain, and had the footprint and resources that they need on both builds here.",
        counted(replay.redeclared, "call failed", "calls failed")));
  }
  add_warnings(writer, replay.costs, notes);
  if (replay.differing.empty())
    writer.paragraph({"Behaviour is the same in each of them: result, events, writes and auth."});
  add_calls(writer, "Calls whose behaviour differs", replay.differing, 0);
  add_calls(writer, "Calls that do the same, but would fail as they were declared", replay.outgrown,
            view.rows);
  add_calls(writer, "Calls that were left out", replay.left_out, view.rows);
  add_totals(writer, replay.costs, false);
  std::vector<Cells> rows{{"Calls", "Before", "After", "Change", "", "Called"}};
  for (const auto& [name, entry] : replay.entry_points) {
    const std::uint64_t before = entry.before.*view.metric->of;
    const std::uint64_t after = entry.after.*view.metric->of;
    rows.push_back({grouped(entry.calls), grouped(before), grouped(after),
                    absolute_change(before, after), relative_change(before, after), name});
  }
  writer.table(
      fmt::format("By the function that the transaction calls, in {}:", view.metric->label),
      "rrrrrl", rows);
  add_changed_rows(writer, replay.costs, *view.metric, view.rows);
  return writer.text();
}

Json upgrade_replay_json(const UpgradeReplay& replay, const Metric& metric) {
  const EntryPointCost total = replay.total();
  Json json{{"format", "soroprof-traffic-comparison"},
            {"version", 1},
            {"contract", replay.contract},
            {"calls", replay.replayed},
            {"redeclared", replay.redeclared},
            {"before", {{"cost", cost_json(total.before)}}},
            {"after", {{"cost", cost_json(total.after)}}},
            {"differing", calls_json(replay.differing)},
            {"outgrown", calls_json(replay.outgrown)},
            {"left_out", calls_json(replay.left_out)},
            {"entry_points", Json::array()}};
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
