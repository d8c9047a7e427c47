// What `compare` says of a workload on two sets of builds.
#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/gate/overview.h"
#include "formats/text/unknowns_report.h"
#include "formats/year/year_report.h"
#include "tools/compare/replay_report.h"

namespace soroprof {
namespace {

std::string in_prose(std::vector<std::string> words) {
  if (words.size() < 2) return joined(words, "");
  const std::string last = words.back();
  words.pop_back();
  return joined(words, ", ") + " and " + last;
}

std::string behaviour_sentence(const BuildComparison& made) {
  constexpr std::array words = {
      "the set of functions", "results", "events", "auth", "TTLs", "stored values",
      "the layout of storage"};
  const std::set<BehaviourKind> kinds = made.kinds_of_change();
  const std::string what = in_prose(mapped<std::string>(
      kinds, [&](BehaviourKind kind) { return words.at(static_cast<std::size_t>(kind)); }));
  if (made.is_same() == true)
    return made.has_same_wasm
               ? "Behaviour is the same: every Wasm is unchanged."
               : "Behaviour is the same in each call: results, events, auth, TTLs and storage.";
  if (!made.is_same())
    return kinds.empty()
               ? "Behaviour is unknown, although no call that was made shows a difference."
               : "Behaviour is unknown. As it was run, it differs in " + what + ".";
  if (kinds != std::set{BehaviourKind::layout}) return "Behaviour differs in " + what + ".";
  return "Behaviour differs only in the layout of storage: other keys, or values of another type. "
         "Results, events, auth and TTLs are the same, but what the old code has stored may need a "
         "migration.";
}

Lines behaviour_lines(const BuildComparison& made) {
  constexpr std::size_t most = 30;
  Lines lines{behaviour_sentence(made)};
  if (!made.new_functions.empty())
    lines.push_back("New: " + listed(made.new_functions, most) + ".");
  if (!made.removed_functions.empty())
    lines.push_back("Removed: " + listed(made.removed_functions, most) + ".");
  return lines;
}

std::string verdict_sentence(const BuildComparison& made) {
  std::vector<std::string> gates;
  std::vector<std::string> failed;
  const auto add = [&](const char* gate, Verdict verdict) {
    gates.emplace_back(gate);
    if (verdict == Verdict::fails) failed.emplace_back(gate);
  };
  if (made.checks_behaviour) add("behaviour", made.behaviour_verdict());
  if (made.cost_gate) add("cost", made.cost_gate->verdict());
  if (!failed.empty()) return "Check failed: " + in_prose(failed) + ".";
  if (made.verdict() == Verdict::unknown) return "The result is unknown, so it is no pass.";
  return "Check passed: " + in_prose(gates) +
         (made.checks_behaviour ? "." : ". Behaviour was not gated.");
}

Lines cost_failures(const BenchReport& gate) {
  Lines lines = prefixed("Failed: ", gate.failures);
  append(lines, main_failures(gate));
  return lines;
}

Unknowns all_unknowns(const BuildComparison& made) {
  Unknowns unknowns = made.calls.unknowns;
  if (made.cost_gate) unknowns.add_missing(made.cost_gate->unknowns);
  return unknowns;
}

std::string remark_on(const UnrunLine& line) {
  const std::string change = line.is_removed ? "removed" : "changed";
  return (line.changed_name.empty() ? change : "uses " + line.changed_name) +
         (line.has_no_trace ? ", and may have run" : "");
}

Table unrun_table(const BuildComparison& made, std::size_t most) {
  constexpr std::size_t longest_text = 80;
  Table table{fmt::format("Changed lines that no call ran ({}):", grouped(made.unrun_lines.size())),
              "lll",
              {"Line", "", "Source"}};
  for (const UnrunLine& line : top_of(made.unrun_lines, most))
    table.add({fmt::format("{}:{}", line.file, line.line), remark_on(line),
               clipped(line.text, longest_text)});
  if (table.rows.size() < made.unrun_lines.size())
    table.add({and_more(made.unrun_lines.size() - table.rows.size()), "", "--top 0 shows them"});
  return table;
}

// A test's loop would fill the report, so the first call stands for those of its function that
// differ in the same kinds.
Lines differing_lines(const BuildComparison& made, const char* title,
                      const std::vector<ReplayedCall>& calls, std::size_t most) {
  if (!made.has_many_calls || most == 0) return call_lines(title, calls, 0);
  Interner<std::pair<std::string, std::set<BehaviourKind>>> groups;
  std::vector<ReplayedCall> firsts;
  std::vector<std::size_t> others;
  for (const ReplayedCall& call : calls) {
    const std::vector<BehaviourKind> kinds = mapped(call.behaviour, &BehaviourChange::kind);
    if (const std::size_t group = groups({call.call, {kinds.begin(), kinds.end()}});
        group < firsts.size()) {
      ++others[group];
    } else {
      firsts.push_back(call);
      others.push_back(0);
    }
  }
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (others[i] > 0)
      firsts[i].name += ", and " + counted(others[i], "more call like it", "more calls like it");
  }
  Lines lines = call_lines(title, firsts, most);
  if (!lines.empty()) lines[0] = fmt::format("{} ({}):", title, grouped(calls.size()));
  return lines;
}

Lines notes_on(const BuildComparison& made) {
  Lines notes = made.notes;
  if (const std::uint64_t others = made.calls.replayed - made.calls.total().calls; others > 0)
    notes.push_back(fmt::format("The costs leave out {} whose status changed.",
                                counted(others, "call", "calls")));
  return notes;
}

std::string title_of(const BuildComparison& made) {
  return fmt::format(
      "{} of {}, {}", counted(made.calls.replayed, "call", "calls"), made.workload,
      made.revision ? "at " + made.revision->title + " and now" : "replayed on both builds");
}

Json unrun_json(const UnrunLine& line) {
  return {{"file", line.file},
          {"line", line.line},
          {"text", line.text},
          {"removed", line.is_removed},
          {"may_have_run", line.has_no_trace},
          {"uses", or_null(line.changed_name)}};
}

Json cost_gate_json(const BenchReport& gate, const Metric& metric) {
  Json failures = Json::array();
  const auto add = [&](const std::string& name, const GateFindings& findings) -> Json& {
    return failures.emplace_back(Json{{"name", name}, {"failures", failures_json(findings)}});
  };
  for (const GateResult& call : gate.calls) {
    if (call.passes()) continue;
    Json& json = add(call.name, call);
    if (call.comparison && call.now->has_rows())
      add_comparison_json(json, *call.comparison, metric);
  }
  for (const CodeResult& code : gate.code) {
    if (!code.passes()) add(code.name, code);
  }
  if (!gate.failures.empty()) add("year", {gate.failures});
  return {{"verdict", name_of(gate.verdict())}, {"failed", std::move(failures)}};
}

}  // namespace

Document builds_report(const BuildComparison& made, const CompareView& view) {
  const UpgradeReplay& replay = made.calls;
  const bool is_gated = made.checks_behaviour || made.cost_gate;
  Document report;
  report.heading(title_of(made));
  Lines first = behaviour_lines(made);
  if (is_gated) first.insert(first.begin(), verdict_sentence(made));
  report.paragraph(first);
  if (made.cost_gate) report.paragraph(cost_failures(*made.cost_gate));
  report.paragraph(
      differing_lines(made, "Calls whose behaviour differs", replay.differing, view.rows));
  report.add(unrun_table(made, view.rows));
  report.paragraph(unknown_lines(all_unknowns(made)));
  report.paragraph(warnings_and_notes(replay.costs, notes_on(made)));
  if (made.year) report.add(year_change_table(made.year->first, made.year->second));
  report.add(totals_table(replay.costs, false));
  report.add(code_table({.code = made.code}, false));

  Document details;
  details.add(changed_rows(replay.costs, *view.metric, view.rows));
  if (!made.has_same_wasm) details.add(entry_point_table(replay, *view.metric, view.rows));
  details.paragraph(differing_lines(made, "Calls that were left out", replay.left_out, view.rows));
  details.paragraph(mapped(replay.coverage, coverage_sentence));
  if (!details.empty()) report.fold("Lines, functions and keys", details);
  return report;
}

Json builds_json(const BuildComparison& made, const Metric& metric) {
  const auto kind_name = [](BehaviourKind kind) {
    return behaviour_kind_names.at(static_cast<std::size_t>(kind));
  };
  Json json{{"format", "soroprof-workload-comparison"},
            {"version", 1},
            {"workload", made.workload},
            {"revision", made.revision ? Json(made.revision->commit) : Json()}};
  add_verdict_json(json, made.verdict(), all_unknowns(made));
  json["behaviour"] = {{"same", or_null(made.is_same())},
                       {"verdict", name_of(made.behaviour_verdict())},
                       {"differs", mapped(made.kinds_of_change(), kind_name)}};
  json["new_functions"] = made.new_functions;
  json["removed_functions"] = made.removed_functions;
  json["unrun_lines"] = mapped(made.unrun_lines, unrun_json);
  json["cost_gate"] = made.cost_gate ? cost_gate_json(*made.cost_gate, metric) : Json();
  json["code"] = mapped(made.code, [](const CodeResult& code) {
    return Json{{"name", code.name},
                {"before", code.before ? code_cost_json(*code.before) : Json()},
                {"after", code_cost_json(code.now)}};
  });
  json["year"] = made.year ? Json{{"before", charges_json(made.year->first)},
                                  {"after", charges_json(made.year->second)}}
                           : Json();
  json["notes"] = notes_on(made);
  add_replay_json(json, made.calls, metric);
  // Only many calls on each side's own state can tell a layout from a value.
  for (std::size_t call = 0; call < made.calls.differing.size(); ++call) {
    const std::vector<BehaviourChange>& changes = made.calls.differing[call].behaviour;
    for (std::size_t i = 0; i < changes.size(); ++i)
      json["differing"][call]["changes"][i]["kind"] = kind_name(changes[i].kind);
  }
  return json;
}

std::string builds_page(const BuildComparison& made, const Metric& metric) {
  constexpr std::size_t most = 10;
  CallComparison sums = made.sums;
  sums.after.call = title_of(made);
  sums.before_name = {made.revision ? made.revision->title : "the workload's own builds"};
  sums.after_name = {made.revision ? "the work tree" : "the new builds"};
  sums.notes = notes_on(made);
  PageFindings findings{behaviour_lines(made), made.is_same() == true, made.code};
  if (made.cost_gate) append(findings.lines, cost_failures(*made.cost_gate));
  if (made.year)
    findings.lines.push_back(fmt::format("A year at these rates goes from {} to {} XLM.",
                                         in_xlm(made.year->first.total()),
                                         in_xlm(made.year->second.total())));
  append(findings.lines,
         differing_lines(made, "Calls whose behaviour differs", made.calls.differing, most));
  for (const UnrunLine& line : top_of(made.unrun_lines, most))
    findings.lines.push_back(
        fmt::format("Not run: {}:{} ({}): {}", line.file, line.line, remark_on(line), line.text));
  if (made.unrun_lines.size() > most)
    findings.lines.push_back(and_more(made.unrun_lines.size() - most));
  append(findings.lines, unknown_lines(all_unknowns(made)));
  return diff_page(sums, findings, metric);
}

}  // namespace soroprof
