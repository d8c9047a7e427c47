#include "formats/gate/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "formats/changes/changes.h"

namespace soroprof {
namespace {

bool is_code_key(const RowChange& key) { return key.row().is_code; }

// Whether the call ran the same guest instructions on the same data, and only its Wasm's size
// changed. A new hash also moves the code among the footprint's sorted keys, so each look-up there
// may take one comparison more or less. A little other host CPU is allowed for that.
bool moved_only_by_size(const GateResult& call) {
  constexpr std::uint64_t look_ups_are_one_in = 200;
  constexpr std::int64_t rounded_stroops = 2;
  if (call.like) return moved_only_by_size(*call.like);
  if (!call.comparison || !call.comparison->conflicts.empty() || !call.past_limits.empty() ||
      call.diverged || !call.old_result.empty())
    return false;
  const Comparison& changes = *call.comparison;
  std::uint64_t other_cpu = 0;
  for (const RowChange& row : changes.functions) {
    if (follows_code_size(row.row())) continue;
    if (!row.before || !row.after ||
        std::ranges::count(call.now->functions, row.row().identity(), &CostRow::identity) > 0)
      return false;
    other_cpu += static_cast<std::uint64_t>(std::abs(row.delta(cpu_metric())));
  }
  const auto is_same_data = [](const RowChange& key) {
    return is_code_key(key) || std::abs(key.delta(fee_metric())) <= rounded_stroops;
  };
  const auto is_same_use = [](const ResourceChange& use) {
    return use.before == use.after || follows_code_size(use.resource);
  };
  return other_cpu <= call.now->total().cpu / look_ups_are_one_in &&
         std::ranges::any_of(changes.keys, is_code_key) &&
         std::ranges::all_of(changes.keys, is_same_data) &&
         std::ranges::all_of(changes.resources, is_same_use);
}

// Only a limit can fail it.
bool only_varies(const GateResult& call) { return call.varies && call.passes(); }

bool is_unchanged(const GateResult& call) {
  return call.comparison && !call.comparison->has_changes() && call.passes() &&
         call.old_result.empty();
}

ResourceChange change_in(const GateResult& call, const Metric& metric) {
  const std::uint64_t now = call.now->total().*metric.of;
  if (!call.comparison) return {metric.resource, now, now};
  const auto& resources = call.comparison->resources;
  const auto found = std::ranges::find(resources, metric.resource, &ResourceChange::resource);
  return found == resources.end() ? ResourceChange{metric.resource, now, now} : *found;
}

// "Of that, 42,000 is rent and 2,500 is for writes."
std::string parts_of_fee(const Comparison& comparison) {
  constexpr std::pair<Phase, const char*> parts[] = {
      {Phase::rent, "rent"},
      {Phase::write_fee, "for writes"},
      {Phase::read_fee, "for reads"},
      {Phase::event_fee, "for events"},
      {Phase::transaction_fee, "for the transaction's size"}};
  std::vector<std::string> phrases;
  for (const auto& [phase, phrase] : parts) {
    std::int64_t delta = 0;
    for (const RowChange& row : comparison.functions)
      delta += row.row().phase == phase ? row.delta(fee_metric()) : 0;
    if (delta != 0) phrases.push_back(fmt::format("{} is {}", signed_grouped(delta), phrase));
  }
  return phrases.empty() ? "" : " Of that, " + joined(phrases, ", ") + ".";
}

const RowChange* largest_rise(const RowChanges& rows, const Metric& metric) {
  const auto found =
      std::ranges::max_element(rows, {}, [&](const RowChange& row) { return row.delta(metric); });
  return found != rows.end() && found->delta(metric) > 0 ? &*found : nullptr;
}

std::string place_of_rise(const Comparison& comparison, const Metric& metric) {
  const auto amount = [&](const RowChange& row) {
    return fmt::format("({}{})", signed_grouped(row.delta(metric)), row.before ? "" : ", new");
  };
  const RowChange* line = largest_rise(comparison.lines, metric);
  const RowChange* function = largest_rise(comparison.functions, metric);
  const RowChange* key = metric.of == &Cost::fee ? largest_rise(comparison.keys, metric) : nullptr;
  std::string text;
  if (line != nullptr) {
    text = fmt::format(" The line that rose most is {} in {} {}.", line_label(line->row()),
                       line->row().title(), amount(*line));
  } else if (function != nullptr && key == nullptr) {
    text = fmt::format(" What rose most is {} {}.", function->row().title(), amount(*function));
  }
  return key == nullptr ? text
                        : text + fmt::format(" The key that rose most is {} {}.",
                                             key->row().title(), amount(*key));
}

std::string cause_of_failure(const GateResult& call) {
  std::string text = joined(call.past_limits, " ");
  if (call.rise == 0)
    return call.failures.empty() ? text : std::string(trimmed(text + " " + call.failures.front()));
  const Metric& metric = *call.at_issue;
  const auto [resource, before, after] = change_in(call, metric);
  text += fmt::format(" It costs {} more {} ({}), which makes {}.", grouped(after - before),
                      metric.label, relative_change(before, after), grouped(after));
  if (metric.of == &Cost::fee) text += parts_of_fee(call.comparison.value());
  return std::string(trimmed(text + place_of_rise(call.comparison.value(), metric)));
}

std::string title_of(const CallGroup& group, const BenchReport& report) {
  const GateResult& call = *group.worst;
  if (!report.has_many_calls || (!call.now && group.calls == 1)) return call.name;
  if (!call.now) return call.name + " " + and_more(group.calls - 1);
  return call.now->entry_point +
         (group.calls == 1 ? "" : fmt::format(" (the worst of {} calls)", grouped(group.calls)));
}

Cells overview_row(const CallGroup& group, const BenchReport& report) {
  Cells cells{title_of(group, report)};
  for (const Metric& metric : cost_metrics) {
    const auto [resource, before, after] =
        group.worst->now ? change_in(*group.worst, metric) : ResourceChange();
    cells.push_back((group.worst->now ? grouped(after) : "") +
                    (before == after ? "" : " (" + relative_change(before, after) + ")"));
  }
  cells.push_back(trend_of(*group.worst, report));
  return cells;
}

// It gives the range of their changes in each metric.
Cells row_of_size_alone(const std::vector<const GateResult*>& calls) {
  Cells cells{counted(calls.size(), "call", "calls") +
              " that moved only with the size of the Wasm"};
  for (const Metric& metric : cost_metrics) {
    const std::vector<std::int64_t> deltas = mapped(calls, [&](const GateResult* call) {
      const ResourceChange change = change_in(*call, metric);
      return delta_of(change.before, change.after);
    });
    const auto [least, most] = std::ranges::minmax(deltas);
    cells.push_back(signed_grouped(least) + (least == most ? "" : " to " + signed_grouped(most)));
  }
  cells.emplace_back(std::ranges::all_of(calls, &GateResult::passes) ? "no regression"
                                                                     : "regressed");
  return cells;
}

}  // namespace

std::string trend_of(const GateResult& call, const BenchReport& report) {
  if (only_varies(call)) return "not compared";
  if (!call.now) return "missing";
  if (call.diverged) return "diverged";
  if (!call.past_limits.empty()) return "past its limit";
  if (!call.comparison) return report.against.empty() ? "measured" : "new";
  if (!call.comparison->conflicts.empty()) return "not comparable";
  if (!call.comparison->has_changes()) return "no change";
  bool rose = false;
  bool fell = false;
  for (const auto& [resource, before, after] : call.comparison->resources) {
    if (std::ranges::count(cost_metrics, resource, &Metric::resource) == 0) continue;
    rose = rose || after > before;
    fell = fell || after < before;
  }
  if (!call.failures.empty()) return fell ? "regressed in part" : "regressed";
  if (rose && !fell) return "within tolerance";
  // A saving at each call may have been bought with rent.
  if (fell && std::ranges::any_of(report.code,
                                  [](const CodeResult& code) { return !code.failures.empty(); }))
    return "cheaper, for more code rent";
  return fell ? "improved" : "same totals";
}

std::string verdict_on(const BenchReport& report) {
  const auto failing = [](const auto& results) {
    return static_cast<std::size_t>(std::ranges::count(results, false, &GateFindings::passes));
  };
  const std::string calls = counted(report.calls.size(), "call", "calls");
  if (report.verdict() == Verdict::unknown) return "The result is unknown, so it is no pass.";
  if (!report.is_check && !report.passes() && report.failures.empty())
    return "Check failed: a limit is passed.";
  if (report.against.empty())
    return fmt::format("Measured {}, with no earlier run to compare with.", calls);
  if (!report.is_check) return fmt::format("Compared {} with {}.", calls, report.against);
  if (report.passes()) return fmt::format("Check passed: {} against {}.", calls, report.against);
  std::vector<std::string> failed;
  if (failing(report.calls) > 0)
    failed.push_back(fmt::format("{} of {}", grouped(failing(report.calls)), calls));
  if (failing(report.code) > 0)
    failed.push_back("the code of " + counted(failing(report.code), "contract", "contracts"));
  if (failed.empty()) return "Check failed: the run did not do what was expected of it.";
  return fmt::format("Check failed: {} against {}.", joined(failed, " and "), report.against);
}

std::vector<CallGroup> notable_calls(const BenchReport& report) {
  const auto rank = [](const GateResult* call) { return call->gravity(); };
  std::vector<CallGroup> groups;
  Interner<std::pair<std::string, std::string>> kinds;
  for (const GateResult& call : report.calls) {
    if (is_unchanged(call) || only_varies(call) || moved_only_by_size(call)) continue;
    const std::string function = call.now ? call.now->entry_point : "";
    const std::size_t index =
        kinds({report.has_many_calls ? function : call.name, trend_of(call, report)});
    CallGroup& group =
        index < groups.size() ? groups[index] : groups.emplace_back(CallGroup{&call});
    group.worst = std::ranges::max(group.worst, &call, {}, rank);
    ++group.calls;
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [&](const CallGroup& group) { return rank(group.worst); });
  return groups;
}

Lines main_failures(const BenchReport& report) {
  constexpr std::size_t most_calls = 3;
  constexpr std::size_t most_contracts = 2;
  std::vector<std::string> lines;
  for (const CallGroup& group : notable_calls(report)) {
    if (group.worst->passes() || lines.size() == most_calls) break;
    lines.push_back(title_of(group, report) + ": " + cause_of_failure(*group.worst));
  }
  const std::size_t most = lines.size() + most_contracts;
  for (const CodeResult& code : report.code) {
    if (code.passes() || lines.size() == most) continue;
    std::vector<std::string> sentences = code.past_limits;
    append(sentences, code.failures);
    lines.insert(code.past_limits.empty() ? lines.end() : lines.begin(),
                 code.name + ": " + joined(sentences, " "));
  }
  return lines;
}

Table overview_table(const BenchReport& report, std::size_t most) {
  Table table{
      "", "lrrrl", {"Call", "CPU instructions", "Memory, bytes", "Fee, stroops", "Verdict"}};
  const std::vector<CallGroup> groups = notable_calls(report);
  for (const CallGroup& group : top_of(groups, most)) table.add(overview_row(group, report));
  std::size_t left_out = 0;
  for (const CallGroup& group : std::span(groups).subspan(table.rows.size()))
    left_out += group.calls;
  if (left_out > 0) table.add({counted(left_out, "other call", "other calls")});
  std::vector<const GateResult*> by_size;
  for (const GateResult& call : report.calls) {
    if (moved_only_by_size(call)) by_size.push_back(&call);
  }
  if (!by_size.empty()) table.add(row_of_size_alone(by_size));
  if (const auto same = static_cast<std::size_t>(std::ranges::count_if(report.calls, is_unchanged)))
    table.add({counted(same, "call", "calls"), "", "", "", "no change"});
  if (const auto varying =
          static_cast<std::size_t>(std::ranges::count_if(report.calls, only_varies)))
    table.add(
        {counted(varying, "call", "calls") + " with other inputs", "", "", "", "not compared"});
  return table;
}

Table code_table(const BenchReport& report, bool only_changes) {
  constexpr std::size_t most_changes = 3;
  Table table{"", "lrr", {"Code", "Wasm, bytes", "Code rent, stroops"}};
  for (const CodeResult& code : report.code) {
    if (only_changes && (!code.has_changed() || table.rows.size() == most_changes)) continue;
    const auto cell = [&](std::uint64_t CodeCost::*figure) {
      const std::uint64_t before = code.before.value_or(code.now).*figure;
      return grouped(code.now.*figure) +
             (before == code.now.*figure ? ""
                                         : " (" + absolute_change(before, code.now.*figure) + ")");
    };
    table.add({code.name, cell(&CodeCost::wasm_bytes), cell(&CodeCost::code_rent)});
  }
  return table;
}

}  // namespace soroprof
