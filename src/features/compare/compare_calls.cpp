#include "features/compare/compare_calls.h"

#include <algorithm>

#include "engine/host/call_summary.h"
#include "engine/host/executable.h"
#include "engine/host/xdr.h"
#include "features/compare/behaviour.h"
#include "features/compare/run_summary.h"
#include "features/what_if/what_if.h"

namespace soroprof {
namespace {

bool has_padding(const Profile& profile) {
  return profile.bill.fee && profile.bill.fee->total() != summarize_costs(profile).total().fee;
}

void add_warnings(CallComparison& made, const Trace& before, const Trace& after) {
  std::vector<std::string>& warnings = made.costs.warnings;
  if (!before.invocation || !after.invocation) return;
  const bool invokes = summarize_call(after.invocation->function).kind == "invoke_contract";
  if (invokes && made.before.call == made.after.call &&
      before.invocation->function != after.invocation->function)
    warnings.emplace_back(
        "The calls differ in their arguments or their contract, and a change may come from that.");
}

}  // namespace

std::optional<Trace> on_equal_terms(const Profiler& profiler, const PastTransaction& past,
                                    const Trace& after) {
  if (past.trace.profile.run.status == Status::success || !past.trace.chain ||
      after.profile.run.simulation.value().profiled_as_declared)
    return std::nullopt;
  const std::vector<FootprintEntry>& footprint = past.trace.invocation.value().footprint;
  for (const FootprintEntry& instance : footprint) {
    if (!xdr::is_instance(instance.key) || instance.entry.empty()) continue;
    const Bytes hash = executable_of(past.trace.invocation.value(), instance.key).wasm_hash;
    if (hash.empty()) continue;
    // The key that it lacked may be that of the code itself.
    Bytes code(past.trace.invocation.value().entry_at(xdr::code_key(hash)));
    if (code.empty() && past.moment)
      code = past.moment(std::nullopt).find(xdr::code_key(hash)).entry;
    if (!code.empty())
      return what_if(profiler, past, {{{to_hex(hash), xdr::wasm_of(code), "its own code"}}});
  }
  return std::nullopt;
}

CallComparison compare_calls(const Trace& before, const Trace& after,
                             LibraryFrames library_frames) {
  const Profile old_profile = named_profile(before, library_frames);
  const Profile new_profile = named_profile(after, library_frames);
  // One address can have two names: only one build may have symbols, or a file gave the name.
  const ContractLabels labels = contract_labels(new_profile);
  CallComparison made{summarize_costs(before, old_profile, labels),
                      summarize_costs(after, new_profile, labels)};
  made.costs = compare_costs(made.before, made.after);
  made.behaviour = behaviour_changes(before, after);
  made.paths = changed_paths(old_profile, new_profile, labels, made.costs);
  add_warnings(made, before, after);
  if (has_padding(old_profile) || has_padding(new_profile))
    made.notes.emplace_back("The fees leave out what was declared and not used.");
  return made;
}

}  // namespace soroprof
