#include "report/compare_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "report/comparison_json.h"
#include "report/comparison_text.h"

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
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{{"same", changes.empty()}, {"changes", Json::array()}};
  for (const BehaviourChange& change : changes) {
    json["changes"].push_back({{"aspect", change.aspect},
                               {"subject", or_null(change.subject)},
                               {"before", or_null(change.before)},
                               {"after", or_null(change.after)}});
  }
  return json;
}

void add_warnings(Sheet& sheet, const Comparison& costs, const Sentences& notes) {
  Sentences lines;
  for (const Sentences* all : {&costs.conflicts, &costs.warnings}) {
    for (const std::string& warning : *all) lines.push_back("Warning: " + warning);
  }
  for (const std::string& note : notes) lines.push_back("Note: " + note);
  sheet.paragraph(lines);
}

// With `most` 0, all of them.
void add_calls(Sheet& sheet, const std::string& title, const std::vector<RehearsedCall>& calls,
               std::size_t most) {
  if (calls.empty()) return;
  Sentences lines{fmt::format("{} ({}):", title, grouped(calls.size()))};
  std::size_t shown = 0;
  for (const RehearsedCall& call : calls) {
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
  sheet.paragraph(lines);
}

Json calls_json(const std::vector<RehearsedCall>& calls) {
  Json json = Json::array();
  for (const RehearsedCall& call : calls) {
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
  Sheet sheet(view.markdown);
  const bool same_call = compared.before.call == compared.after.call;
  sheet.heading(same_call ? compared.after.call
                          : compared.before.call + " → " + compared.after.call);
  add_warnings(sheet, costs, compared.notes);
  add_totals(sheet, costs, costs.has_changes());
  if (!costs.has_changes()) sheet.paragraph({"No difference in cost."});
  sheet.paragraph(behaviour_sentences(compared));
  add_changed_rows(sheet, costs, *view.measure, view.rows);
  return sheet.text();
}

Json compare_json(const CallComparison& compared, const Measure& measure) {
  Json json{{"format", "soroprof-comparison"},
            {"version", 1},
            {"before", digest_json(compared.before)},
            {"after", digest_json(compared.after)},
            {"behaviour", compared.behaviour ? behaviour_json(*compared.behaviour) : Json()},
            {"notes", compared.notes}};
  add_comparison_json(json, compared.costs, measure);
  return json;
}

std::string rehearsal_text(const Rehearsal& rehearsal, const CompareView& view) {
  Sheet sheet(view.markdown);
  sheet.heading(fmt::format("{} to {}, replayed on both builds",
                            counted(rehearsal.replayed, "call", "calls"), rehearsal.contract));
  Sentences notes{"The fees leave out what was declared and not used."};
  if (const std::uint64_t others = rehearsal.replayed - rehearsal.total().calls; others > 0)
    notes.push_back(fmt::format("The costs leave out {} whose status changed.",
                                counted(others, "call", "calls")));
  if (rehearsal.redeclared > 0) {
    notes.push_back(fmt::format(
        "{} on the chain, and had the footprint and resources that they need on both builds here.",
        counted(rehearsal.redeclared, "call failed", "calls failed")));
  }
  add_warnings(sheet, rehearsal.costs, notes);
  if (rehearsal.differing.empty())
    sheet.paragraph({"Behaviour is the same in each of them: result, events, writes and auth."});
  add_calls(sheet, "Calls whose behaviour differs", rehearsal.differing, 0);
  add_calls(sheet, "Calls that do the same, but would fail as they were declared",
            rehearsal.outgrown, view.rows);
  add_calls(sheet, "Calls that were left out", rehearsal.left_out, view.rows);
  add_totals(sheet, rehearsal.costs, false);
  std::vector<Cells> rows{{"Calls", "Before", "After", "Change", "", "Called"}};
  for (const auto& [name, entry] : rehearsal.entry_points) {
    const std::uint64_t before = entry.before.*view.measure->of;
    const std::uint64_t after = entry.after.*view.measure->of;
    rows.push_back({grouped(entry.calls), grouped(before), grouped(after),
                    absolute_change(before, after), relative_change(before, after), name});
  }
  sheet.table(
      fmt::format("By the function that the transaction calls, in {}:", view.measure->label),
      "rrrrrl", rows);
  add_changed_rows(sheet, rehearsal.costs, *view.measure, view.rows);
  return sheet.text();
}

Json rehearsal_json(const Rehearsal& rehearsal, const Measure& measure) {
  const EntryPointCost total = rehearsal.total();
  Json json{{"format", "soroprof-traffic-comparison"},
            {"version", 1},
            {"contract", rehearsal.contract},
            {"calls", rehearsal.replayed},
            {"redeclared", rehearsal.redeclared},
            {"before", {{"cost", spend_json(total.before)}}},
            {"after", {{"cost", spend_json(total.after)}}},
            {"differing", calls_json(rehearsal.differing)},
            {"outgrown", calls_json(rehearsal.outgrown)},
            {"left_out", calls_json(rehearsal.left_out)},
            {"entry_points", Json::array()}};
  for (const auto& [name, entry] : rehearsal.entry_points) {
    json["entry_points"].push_back({{"call", name},
                                    {"calls", entry.calls},
                                    {"before", spend_json(entry.before)},
                                    {"after", spend_json(entry.after)}});
  }
  add_comparison_json(json, rehearsal.costs, measure);
  json.erase("keys");
  return json;
}

}  // namespace soroprof
