#include <fmt/format.h>

#include <algorithm>

#include "analysis/dead_code.h"
#include "base/toml_table.h"
#include "formats/changes/changes.h"
#include "formats/text/unknowns_report.h"
#include "tools/optimize/optimize_report.h"

namespace soroprof {
namespace {

std::string share_changed(std::uint64_t before, std::uint64_t after) {
  return before == after ? "same" : relative_change(before, after);
}

void add_totals(Document& report, const Optimization& found) {
  const Measurement& before = found.before();
  const Measurement& after = found.after();
  Table table{before.call_count() > 1 ? "With CPU, memory and fee summed over the calls:" : "",
              "lrrrr",
              {"", "Before", "After", "Change"}};
  const auto add = [&](const std::string& label, std::uint64_t old, std::uint64_t now) {
    table.add({label, grouped(old), grouped(now), old == now ? "" : absolute_change(old, now),
               share_changed(old, now)});
  };
  for (const Metric& metric : cost_metrics)
    add(label_of(metric.resource), before.cost.*metric.of, after.cost.*metric.of);
  add(label_of(Resource::wasm_bytes), before.wasm_bytes, after.wasm_bytes);
  add(label_of(Resource::code_rent), before.code_rent, after.code_rent);
  add("stroops in total", found.goal.total(before), found.goal.total(after));
  report.add(table);
  report.paragraph(
      {fmt::format("The total is the upload, {:.0f} days of code rent, and the fees of {} calls a "
                   "day for that long.",
                   found.goal.days(), grouped(found.goal.calls_per_day))});
}

void add_changes(Document& report, const Optimization& found) {
  if (found.changes.empty())
    report.paragraph({"No candidate that can be applied is better than the present settings."});
  Table table{found.is_applied
                  ? "These changes are made, and a build with them gave the code that was measured:"
                  : "Nothing is changed. --apply makes these changes:",
              "llll",
              {"File", "Setting", "Value", "Was"}};
  for (const SettingChange& change : found.changes)
    table.add({change.file.lexically_proximate(std::filesystem::current_path()).string(),
               dotted_key(change.keys), change.value, change.before});
  report.add(table);
  report.paragraph(unknown_lines(found.candidates[found.best].unknowns));
  if (found.held_back) report.paragraph(held_back_lines(found));
  if (!found.by_command) return;
  std::vector<std::string> lines{fmt::format(
      "Candidate {} is better still ({}, against the best above), but only a command gives it. Run "
      "this in the workspace, with the changes above and with wasm-opt from Binaryen 116:",
      *found.by_command, outcome_text(found.after(), found.candidates[*found.by_command]))};
  append(lines, prefixed("  ", found.commands));
  report.paragraph(lines);
}

void add_dead_code(Document& report, const Optimization& found) {
  if (!found.without_dead_code) return;
  const auto& [without, lines] = *found.without_dead_code;
  const Measurement& best = found.after();
  Lines said{fmt::format(
      "The best build also has formatting code that cannot run. Measured without it, the calls do "
      "the same, and the code rent is {} stroops ({}).",
      grouped(without.code_rent), share_changed(best.code_rent, without.code_rent))};
  if (!lines.empty()) said.push_back("It is pulled in at " + listed(lines) + ".");
  said.emplace_back(dead_code_remedy);
  report.paragraph(said);
}

std::string bar_of(std::uint64_t figure, std::uint64_t most) {
  constexpr std::uint64_t width = 40;
  std::string bar;
  for (std::uint64_t i = 0; i < (figure * width + most / 2) / most; ++i) bar += "█";
  return bar;
}

void add_candidates(Document& report, const Optimization& found) {
  const std::vector<std::size_t> shown = found.unbeaten();
  std::uint64_t most_cpu = 1;
  std::uint64_t most_rent = 1;
  for (const std::size_t index : shown) {
    most_cpu = std::max(most_cpu, found.candidates[index].measurement->cost.cpu);
    most_rent = std::max(most_rent, found.candidates[index].measurement->code_rent);
  }
  Table table{"The present build, and the candidates that nothing beats:",
              "rrrrrrll",
              {"", "CPU", "Memory", "Fee", "Wasm", "Code rent", "Pays off", "Settings"}};
  Table bars{"", "rll", {"", "CPU", "Code rent"}};
  for (const std::size_t index : shown) {
    const Candidate& candidate = found.candidates[index];
    const Measurement& it = *candidate.measurement;
    const std::string number = (index == found.best ? "best: " : "") + std::to_string(index);
    table.add({number, grouped(it.cost.cpu), grouped(it.cost.memory), grouped(it.cost.fee),
               grouped(it.wasm_bytes), grouped(it.code_rent),
               break_even_text(break_even(found.before(), it)),
               settings_text(candidate.settings) +
                   (candidate.stack_doubt.empty() ? "" : " (its stack is not proved safe)") +
                   (candidate.unknowns.are_open() ? " (unknown)" : "")});
    bars.add({number, bar_of(it.cost.cpu, most_cpu), bar_of(it.code_rent, most_rent)});
  }
  report.add(table);
  if (shown.size() > 1) report.add(bars);
  Table rejected{"Rejected:", "rll", {"", "Settings", "Because"}};
  for (std::size_t i = 0; i < found.candidates.size(); ++i) {
    const Candidate& candidate = found.candidates[i];
    if (!candidate.measurement)
      rejected.add({std::to_string(i), settings_text(candidate.settings), candidate.rejection});
  }
  report.add(rejected);
}

Table calls_table(const Optimization& found) {
  constexpr std::size_t most = 10;
  std::vector<std::pair<WorkloadFigures, WorkloadFigures>> calls;
  for (std::size_t i = 0; i < found.before().calls.size(); ++i) {
    if (found.before().calls[i].times > 0)
      calls.emplace_back(found.before().calls[i], found.after().calls.at(i));
  }
  std::ranges::stable_sort(calls, std::greater(),
                           [](const auto& call) { return call.first.cost.cpu; });
  Table table{calls.size() > most ? fmt::format("The {} costliest calls, on the best build:", most)
                                  : "Each call, on the best build:",
              "lrrrrrrr",
              {"Call", "CPU", "", "Memory", "", "Fee", "", "Peak stack"}};
  for (const auto& [before, after] : top_of(calls, most)) {
    table.add({clipped(after.name, 60), grouped(after.cost.cpu),
               share_changed(before.cost.cpu, after.cost.cpu), grouped(after.cost.memory),
               share_changed(before.cost.memory, after.cost.memory), grouped(after.cost.fee),
               share_changed(before.cost.fee, after.cost.fee), grouped(after.stack_peak)});
  }
  return table;
}

}  // namespace

std::string stack_sentence(const Optimization& found) {
  const StackPlan& stack = found.stack;
  const std::optional<std::uint64_t> chosen = found.candidates[found.best].settings.stack_size;
  const std::string start = fmt::format(
      "The stack was {} bytes{}. The workload uses up to {}", grouped(stack.present),
      chosen ? ", and becomes " + grouped(*chosen) : "",
      grouped(std::ranges::max(mapped(found.after().calls, &WorkloadFigures::stack_peak))));
  if (stack.obstacle.empty()) {
    return fmt::format(
        "{}, and by the call graph no call could use over {} before the changes.{}", start,
        grouped(stack.bound),
        stack.cycle.empty()
            ? ""
            : fmt::format(" That is for as many nested calls as the VM allows, because {}.",
                          stack.cycle));
  }
  std::string doubt =
      fmt::format("{}. Other calls have no bound, because {}.", start, stack.obstacle);
  if (chosen || !stack.saves_pages) return doubt;
  return fmt::format(
      "{} So it is left as it is. If you know that {} bytes are enough, give --stack-size {}.",
      doubt, grouped(stack.size), stack.size);
}

std::vector<std::string> held_back_lines(const Optimization& found) {
  const Candidate& candidate = found.candidates[found.held_back.value()];
  std::vector<std::string> lines{fmt::format(
      "Candidate {} ({}) is better ({}), but its verdict is unknown, so it cannot be applied.",
      *found.held_back, settings_text(candidate.settings), outcome_text(found.after(), candidate))};
  append(lines, unknown_lines(candidate.unknowns));
  return lines;
}

std::string settings_text(const BuildSettings& settings) {
  std::vector<std::string> parts;
  for (const auto& [keys, value] : settings.profile) {
    const std::string owner =
        keys.size() == 1 ? "" : " for " + (keys[1] == "*" ? "dependencies" : printable(keys[1]));
    parts.push_back(keys.back() + " " + replaced(value, "\"", "") + owner);
  }
  if (settings.stack_size) parts.push_back("stack " + grouped(*settings.stack_size));
  if (settings.inline_threshold)
    parts.push_back(fmt::format("inline threshold {}", *settings.inline_threshold));
  if (settings.wasm_opt)
    parts.push_back(settings.wasm_opt->empty() ? "no wasm-opt" : "wasm-opt " + *settings.wasm_opt);
  return parts.empty() ? "as it is" : joined(parts, ", ");
}

std::string outcome_text(const Measurement& present, const Candidate& candidate) {
  if (!candidate.measurement) return "rejected, because " + candidate.rejection;
  const Measurement& it = *candidate.measurement;
  return fmt::format(
      "CPU {}, memory {}, fee {}, code rent {}", share_changed(present.cost.cpu, it.cost.cpu),
      share_changed(present.cost.memory, it.cost.memory),
      share_changed(present.cost.fee, it.cost.fee), share_changed(present.code_rent, it.code_rent));
}

std::string break_even_text(const BreakEven& point) {
  constexpr std::array patterns = {"", "at once", "never", "after {} calls", "up to {} calls"};
  return fmt::format(fmt::runtime(patterns.at(index_of(point.kind))), grouped(point.calls));
}

Document optimization_report(const Optimization& found) {
  Document report;
  const Measurement& after = found.after();
  report.paragraph(
      {fmt::format("Tried {} of {} on {} of {}, for the goal {}.{}",
                   counted(found.candidates.size() - 1, "other build", "other builds"),
                   listed(found.packages), counted(after.call_count(), "call", "calls"),
                   found.workload, goal_names.at(index_of(found.goal.kind)),
                   found.ran_out_of_time ? " The search stopped at its --time-limit." : "")});
  add_totals(report, found);
  add_changes(report, found);
  add_dead_code(report, found);
  add_candidates(report, found);
  report.add(calls_table(found));
  std::vector<std::string> notes{
      stack_sentence(found),
      fmt::format("The result, events, writes and auth are the same in {}, which ran {} of the "
                  "code's instructions. That shows nothing of other calls.",
                  after.calls.size() == 1 ? "the workload's one call"
                                          : fmt::format("all of the workload's {} distinct calls",
                                                        grouped(after.calls.size())),
                  percent(after.reached, after.instructions))};
  append(notes, found.notes);
  report.paragraph(notes);
  return report;
}

}  // namespace soroprof
