#include "formats/text/summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "formats/text/phrases.h"
#include "formats/text/report_writer.h"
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

std::string facts(const Profile& profile) {
  const RunInfo& run = profile.run;
  Table table("ll");
  if (!run.transaction.empty()) table.add({"Transaction", run.transaction});
  table.add({"Call", run.call});
  table.add({"Network", where_it_ran(run)});
  table.add({"Outcome", replaced(name_of(run.status), "_", " ") +
                            (run.result.empty() ? "" : ": " + run.result)});
  table.add({"CPU", against(run.cost.cpu, "instructions", run.limit.cpu,
                            run.transaction.empty() ? "allowed" : "declared")});
  if (const Fuel fuel = guest_fuel(profile); fuel.billed > 0) {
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
  if (const std::string parts = memory_parts(memory_use(profile)); !parts.empty())
    table.add({"", parts});
  if (profile.bill.fee) table.add({"Fee", fee_sentence(*profile.bill.fee)});
  if (const std::string parts = fee_text(profile); !parts.empty()) table.add({"", parts});
  table.add({"Fidelity", fmt::format("{}: {}", name_of(run.fidelity), fidelity_reason(run))});
  return table.text();
}

std::string failure_stack(const Profile& profile, const Failure& failure) {
  constexpr std::size_t most = 30;
  const CallTree& tree = profile.tree;
  std::vector<NodeId> stack = tree.stack(failure.position.node);
  std::ranges::reverse(stack);
  Table table("ll");
  for (std::size_t i = 0; i + 1 < stack.size(); ++i) {
    const bool hidden = i >= most / 2 && i + most / 2 < stack.size();
    if (hidden && i == most / 2) table.add({fmt::format("… {} more frames", stack.size() - most)});
    if (hidden) continue;
    const Frame& frame = tree.frame_of(stack[i]);
    const std::string line = profile.label(tree[stack[i]].at);
    table.add({clipped(profile.labels.title(frame), 64),
               line.empty() ? profile.labels.key_frame(frame) : "at " + line});
  }
  return fmt::format("\nIt stopped here, innermost first ({}):\n{}", failure.reason(),
                     table.text("  "));
}

}  // namespace

std::string summary(const Profile& profile, const Metric& metric, bool in_full) {
  std::string text = facts(profile);
  const std::vector<std::string> notes = caveats(profile);
  if (!notes.empty()) text += "\n";
  for (const std::string& note : notes) text += "Note: " + note + "\n";
  text += simulation_table(profile.run);
  const std::vector<std::string> sentences = post_mortem(profile);
  if (!sentences.empty()) text += "\nPost-mortem:\n  " + joined(sentences, "\n  ") + "\n";
  if (profile.failure) text += failure_stack(profile, *profile.failure);
  if (const std::string frames = top_functions(profile, {&metric, 10}); !frames.empty()) {
    text += fmt::format("\nThe costliest frames, in {}:\n{}", metric.label, frames);
  }
  if (const std::string lines = top_lines(profile, {&metric, 5}); !lines.empty()) {
    text += "\nThe costliest lines, each with the host calls that it makes:\n" + lines;
  }
  return text + limits_text(profile, in_full) + storage_text(profile, in_full ? 0 : 5) +
         advice_text(profile, in_full ? 0 : 3);
}

}  // namespace soroprof
