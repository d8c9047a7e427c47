#include "base/toml_table.h"
#include "formats/text/unknowns_report.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

Json measurement_json(const Measurement& it, const Goal& goal) {
  return {{"cpu", it.cost.cpu},          {"memory", it.cost.memory},  {"fee", it.cost.fee},
          {"wasm_bytes", it.wasm_bytes}, {"code_rent", it.code_rent}, {"upload", it.upload},
          {"total", goal.total(it)}};
}

Json workload_call_json(const WorkloadFigures& it) {
  return {{"cpu", it.cost.cpu},
          {"memory", it.cost.memory},
          {"fee", it.cost.fee},
          {"stack_peak", it.stack_peak}};
}

Json candidates_json(const Optimization& found) {
  constexpr std::array break_even_names = {"same", "always", "never", "after", "until"};
  const std::vector<std::size_t> unbeaten = found.unbeaten();
  Json list = Json::array();
  for (std::size_t i = 0; i < found.candidates.size(); ++i) {
    const Candidate& candidate = found.candidates[i];
    Json json{{"settings", settings_text(candidate.settings)},
              {"best", i == found.best},
              {"unbeaten", std::ranges::count(unbeaten, i) > 0},
              {"can_be_applied", candidate.can_be_applied()},
              {"rejection", or_null(candidate.rejection)},
              {"stack_doubt", or_null(candidate.stack_doubt)}};
    add_verdict_json(json, candidate.verdict(), candidate.unknowns);
    if (candidate.measurement) {
      const BreakEven point = break_even(found.before(), *candidate.measurement);
      json.update(measurement_json(*candidate.measurement, found.goal));
      json["break_even"] = {{"kind", break_even_names.at(index_of(point.kind))},
                            {"calls", or_null(point.calls)}};
    }
    list.push_back(std::move(json));
  }
  return list;
}

}  // namespace

Json optimization_json(const Optimization& found) {
  const Measurement& after = found.after();
  Json calls = Json::array();
  for (std::size_t i = 0; i < after.calls.size(); ++i) {
    calls.push_back({{"name", after.calls[i].name},
                     {"times", after.calls[i].times},
                     {"before", workload_call_json(found.before().calls.at(i))},
                     {"after", workload_call_json(after.calls[i])}});
  }
  const auto change_json = [](const SettingChange& change) {
    return Json{{"file", change.file.string()},
                {"key", dotted_key(change.keys)},
                {"value", change.value},
                {"before", or_null(change.before)}};
  };
  const StackPlan& stack = found.stack;
  Json report{{"format", "soroprof-optimization"},
              {"version", 1},
              {"goal", goal_names.at(index_of(found.goal.kind))},
              {"calls_per_day", found.goal.calls_per_day},
              {"rent_ledgers", found.goal.rent_ledgers},
              {"packages", found.packages},
              {"before", measurement_json(found.before(), found.goal)},
              {"after", measurement_json(after, found.goal)},
              {"changes", mapped(found.changes, change_json)},
              {"applied", found.is_applied},
              {"held_back", found.held_back ? Json(*found.held_back) : Json()},
              {"commands", found.commands},
              {"stack",
               {{"before", stack.present},
                {"after", found.candidates[found.best].settings.stack_size.value_or(stack.present)},
                {"bound", stack.obstacle.empty() ? Json(stack.bound) : Json()},
                {"obstacle", or_null(stack.obstacle)},
                {"cycle", or_null(stack.cycle)}}},
              {"coverage", {{"reached", after.reached}, {"instructions", after.instructions}}},
              {"ran_out_of_time", found.ran_out_of_time},
              {"candidates", candidates_json(found)},
              {"calls", std::move(calls)},
              {"notes", found.notes}};
  Json& dead_code = report["without_dead_code"];
  if (const auto& trial = found.without_dead_code) {
    dead_code = measurement_json(trial->measurement, found.goal);
    dead_code["lines"] = trial->lines;
  }
  add_verdict_json(report, found.judged().verdict(), found.judged().unknowns);
  return report;
}

}  // namespace soroprof
