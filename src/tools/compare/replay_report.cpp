#include "tools/compare/replay_report.h"

#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "formats/text/unknowns_report.h"

namespace soroprof {
namespace {

Json coverage_json(const Coverage& build) {
  return {{"build", build.name()},
          {"instructions", build.instructions()},
          {"not_run", build.instructions_not_run()},
          {"is_whole", build.is_whole()},
          {"uncalled", build.uncalled()}};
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

Table entry_point_table(const UpgradeReplay& replay, const Metric& metric, std::size_t most) {
  Table table{fmt::format("By the function that the transaction calls, in {}:", metric.label),
              "rrrrrl",
              {"Calls", "Before", "After", "Change", "", "Called"}};
  std::vector<std::pair<std::string, EntryPointCost>> entries(replay.entry_points.begin(),
                                                              replay.entry_points.end());
  if (most != 0)
    std::ranges::stable_sort(entries, std::greater(), [&](const auto& item) {
      return std::abs(delta_of(item.second.before.*metric.of, item.second.after.*metric.of));
    });
  for (const auto& [name, entry] : top_of(entries, most)) {
    const std::uint64_t before = entry.before.*metric.of;
    const std::uint64_t after = entry.after.*metric.of;
    table.add({grouped(entry.calls), grouped(before), grouped(after),
               absolute_change(before, after), relative_change(before, after), name});
  }
  if (table.rows.size() < entries.size())
    table.add({"", "", "", "", "", and_more(entries.size() - table.rows.size())});
  return table;
}

void add_replay_json(Json& json, const UpgradeReplay& replay, const Metric& metric) {
  const EntryPointCost total = replay.total();
  json["calls"] = replay.replayed;
  json["before"]["cost"] = cost_json(total.before);
  json["after"]["cost"] = cost_json(total.after);
  json["differing"] = calls_json(replay.differing);
  json["left_out"] = calls_json(replay.left_out);
  json["coverage"] = mapped(replay.coverage, coverage_json);
  json["entry_points"] = mapped(replay.entry_points, [](const auto& item) {
    const auto& [name, entry] = item;
    return Json{{"call", name},
                {"calls", entry.calls},
                {"before", cost_json(entry.before)},
                {"after", cost_json(entry.after)}};
  });
  add_comparison_json(json, replay.costs, metric);
}

Document upgrade_replay_report(const UpgradeReplay& replay, const CompareView& view) {
  Document report;
  report.heading(fmt::format("{} to {}, replayed on both builds",
                             counted(replay.replayed, "call", "calls"), replay.contract));
  Lines notes{"The fees leave out what was declared and not used."};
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
  report.add(entry_point_table(replay, *view.metric, 0));
  report.add(changed_rows(replay.costs, *view.metric, view.rows));
  return report;
}

Json upgrade_replay_json(const UpgradeReplay& replay, const Metric& metric) {
  Json json{{"format", "soroprof-traffic-comparison"},
            {"version", 1},
            {"contract", replay.contract},
            {"redeclared", replay.redeclared},
            {"outgrown", calls_json(replay.outgrown)},
            {"behaviour", {{"same", or_null(replay.is_same())}}}};
  add_verdict_json(json, replay.verdict(), replay.unknowns);
  add_replay_json(json, replay, metric);
  json.erase("keys");
  return json;
}

}  // namespace soroprof
