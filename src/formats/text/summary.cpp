#include "formats/text/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/text/advice_text.h"
#include "formats/text/phrases.h"
#include "query/functions.h"
#include "query/lines.h"
#include "query/post_mortem.h"

namespace soroprof {
namespace {

std::string against(std::uint64_t used, std::string_view unit, std::uint64_t limit,
                    std::string_view whose) {
  std::string figure = fmt::format("{} {}", grouped(used), unit);
  if (limit == 0) return figure;
  return fmt::format("{}, {} of the {} {}", figure, percent(used, limit), grouped(limit), whose);
}

std::string memory_parts(const MemoryUse& use) {
  std::vector<std::string> parts;
  const std::pair<std::uint64_t, const char*> kinds[] = {{use.linear, "linear memory"},
                                                         {use.vm, "VM"},
                                                         {use.ledger_entries, "ledger entries"},
                                                         {use.host_objects, "host objects"},
                                                         {use.unknown, "not replayed"}};
  for (const auto& [bytes, name] : kinds) {
    if (bytes > 0) parts.push_back(fmt::format("{} {}", grouped(bytes), name));
  }
  return joined(parts, ", ");
}

// The network's limit that the call came nearest to. CPU and memory have rows of their own.
std::string tightest_limit(const Profile& profile) {
  const Limit* tightest = profile.bill.tightest_limit();
  if (tightest == nullptr || tightest->resource <= Resource::memory) return "";
  return fmt::format("the tightest is on {}: {}, {} of the {} allowed",
                     label_of(tightest->resource), grouped(tightest->used),
                     percent(tightest->used, *tightest->allowed), grouped(*tightest->allowed));
}

void add_outcome(Table& table, const Profile& profile, bool in_full) {
  constexpr std::size_t most_risks = 3;
  constexpr std::size_t most_logged = 3;
  const RunInfo& run = profile.run;
  const bool rests_on_guess = run.simulation && !run.simulation->guesses_read.empty();
  table.add({"Outcome", (rests_on_guess ? "unknown; on a guess, " : "") +
                            replaced(name_of(run.status), "_", " ") +
                            (run.result.empty() ? "" : ": " + run.result)});
  for (const auto& [label, text] : cause_lines(profile)) table.add({label, text});
  // The cause of a failure has the last lines already.
  Lines log = in_full || run.status != Status::failed ? log_lines(profile) : Lines();
  if (!in_full && log.size() > most_logged) log.erase(log.begin(), log.end() - most_logged);
  table.add_lines("Log", log);
  table.add_lines("Verdict", simulation_sentences(run));
  const Risks risks = run.risks.value_or(Risks());
  const auto shown = top_of(risks, in_full ? 0 : most_risks);
  for (const Risk& risk : shown) table.add({"Risk", risk_sentence(risk, profile)});
  if (shown.size() < risks.size())
    table.add({"", fmt::format("There are {} more.", risks.size() - shown.size())});
}

void add_metered(Table& table, const Profile& profile, bool in_full) {
  const RunInfo& run = profile.run;
  table.add({"CPU", against(run.cost.cpu, "instructions", run.limit.cpu,
                            run.transaction.empty() ? "allowed" : "declared")});
  if (const Fuel fuel = guest_fuel(profile); in_full && fuel.billed > 0) {
    const std::string skipped =
        run.knows_what_ran()
            ? percent(fuel.billed - fuel.executed, fuel.billed) + " is billed but never run and "
            : "";
    table.add({"", fmt::format("{} in guest code, of which {}{} has a source line",
                               grouped(guest_cpu(profile)), skipped,
                               percent(fuel_with_lines(profile) * profile.cpu_per_fuel,
                                       guest_cpu(profile)))});
  }
  table.add({"Memory", against(run.cost.memory, "bytes", run.limit.memory, "allowed")});
  if (const std::string parts = memory_parts(memory_use(profile)); in_full && !parts.empty())
    table.add({"", parts});
  const auto stack_line = [&](const StackUse& stack) {
    return fmt::format("{} of {} bytes in {}{}", grouped(stack.peak), grouped(stack.size),
                       profile.name_of_code(stack.wasm),
                       stack.bound ? ", where no call can use over " + grouped(*stack.bound) : "");
  };
  if (in_full) table.add_lines("Stack", mapped(profile.evidence.stacks, stack_line));
}

std::string payment_sentence(const Payment& paid) {
  return fmt::format("{}, with an inclusion fee of {}, after a refund of {}",
                     stroops_text(paid.total), grouped(paid.inclusion), grouped(paid.refund));
}

Table facts(const Profile& profile, bool in_full) {
  const RunInfo& run = profile.run;
  Table table = Table::of_facts();
  if (!run.transaction.empty()) table.add({"Transaction", run.transaction});
  table.add({"Call", run.call});
  table.add({"Network", where_it_ran(run)});
  add_outcome(table, profile, in_full);
  if (const auto& paid = profile.bill.payment) table.add({"Paid", payment_sentence(*paid)});
  if (profile.bill.fee) table.add({"Fee", fee_sentence(*profile.bill.fee)});
  if (const std::string parts = fee_text(profile); in_full && !parts.empty())
    table.add({"", parts});
  if (const auto& parts = profile.evidence.transaction; in_full && parts)
    table.add({"", fmt::format(
                       "the transaction has {} bytes of call, {} of auth and {} of footprint",
                       grouped(parts->function), grouped(parts->auth), grouped(parts->footprint))});
  if (!profile.is_ttl_operation() && run.has_cost()) add_metered(table, profile, in_full);
  if (const std::string limit = tightest_limit(profile);
      !limit.empty() && run.status != Status::over_budget)
    table.add({"Limit", limit});
  if (run.is_local()) {
    table.add({"Measured", "here, on the official host"});
  } else {
    table.add({"Fidelity", fmt::format("{}: {}", name_of(run.fidelity), fidelity_reason(run))});
  }
  return table;
}

Table resources_to_declare(const Simulation& simulation) {
  const auto row_of = [](const DeclaredResource& resource) -> Cells {
    return {replaced(resource.name, "_", " "), grouped(resource.measured),
            resource.declared ? grouped(*resource.declared) : "-", grouped(resource.suggested),
            resource.declared && *resource.declared < resource.measured ? "too low" : ""};
  };
  return {"Resources to declare, with the fee in stroops:",
          "lrrrl",
          {"", "measured", "declared", "suggested"},
          mapped(simulation.resources, row_of)};
}

Table failure_stack(const Profile& profile, const Failure& failure) {
  constexpr std::size_t most = 30;
  const CallTree& tree = profile.tree;
  std::vector<NodeId> stack = tree.stack(failure.position.node);
  std::ranges::reverse(stack);
  Table table{fmt::format("It stopped here, innermost first ({}):", failure.reason()), "ll"};
  for (std::size_t i = 0; i + 1 < stack.size(); ++i) {
    const bool hidden = i >= most / 2 && i + most / 2 < stack.size();
    if (hidden && i == most / 2) table.add({fmt::format("… {} more frames", stack.size() - most)});
    if (hidden) continue;
    const Frame& frame = tree.frame_of(stack[i]);
    const std::string line = profile.label(tree[stack[i]].at);
    table.add({clipped(profile.labels.title(frame), 64),
               line.empty() ? profile.labels.key_frame(frame) : "at " + line});
  }
  return table;
}

// The brief summary shows the frames only for a call that has no source lines.
void add_costliest(Document& report, const Profile& profile, const Metric& metric, bool in_full) {
  const Ranking ranking{&metric, in_full ? 10U : 3U};
  Table lines = top_lines(profile, ranking);
  lines.title = fmt::format("The costliest lines, in {}, each with the host calls that it makes:",
                            metric.label);
  if (in_full || lines.rows.empty()) {
    Table frames = top_functions(profile, ranking);
    frames.title = fmt::format("The costliest frames, in {}:", metric.label);
    report.add(frames);
  }
  report.add(lines);
}

void add_best_advice(Document& report, const Profile& profile) {
  const bool has_advice = profile.run.status == Status::success || !advice_for(profile).empty();
  const Document advice = has_advice ? advice_report(profile, 1) : Document();
  const std::string hint =
      fmt::format("--explain adds {}the frames, the limits, the storage keys and all advice.",
                  profile.failure ? "the stack, " : "");
  if (advice.empty()) return report.paragraph({hint});
  report.add(advice);
  report.footnote(hint);
}

}  // namespace

Document summary(const Profile& profile, const Metric& metric, bool in_full) {
  const RunInfo& run = profile.run;
  Document report;
  report.add(facts(profile, in_full));
  // The caveats start with the simulation's sentences, which the facts have shown.
  Lines notes = caveats(profile);
  notes.erase(notes.begin(), notes.begin() + std::ssize(simulation_sentences(run)));
  if (run.status == Status::success) append(notes, post_mortem(profile));
  report.paragraph(prefixed("Note: ", notes));
  if (run.simulation) report.add(resources_to_declare(*run.simulation));
  if (profile.is_ttl_operation()) {
    if (in_full) report.add(limits_table(profile, true));
    report.add(storage_report(profile, in_full ? 0 : 8));
    return report;
  }
  if (in_full && profile.failure) report.add(failure_stack(profile, *profile.failure));
  add_costliest(report, profile, metric, in_full);
  if (in_full || run.fidelity == Fidelity::incomplete) {
    report.add(limits_table(profile, in_full));
    report.add(storage_report(profile, 0));
    report.add(advice_report(profile, 0));
  } else {
    add_best_advice(report, profile);
  }
  return report;
}

}  // namespace soroprof
