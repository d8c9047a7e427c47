#include "features/compare/compare_calls.h"

#include <algorithm>

#include "engine/host/call_summary.h"
#include "engine/host/executable.h"
#include "engine/host/xdr.h"
#include "features/compare/behaviour.h"
#include "features/compare/run_summary.h"
#include "features/what_if/what_if.h"
#include "formats/text/simulation_report.h"

namespace soroprof {
namespace {

bool has_padding(const Profile& profile) {
  return profile.bill.fee && profile.bill.fee->total() != summarize_costs(profile).total().fee;
}

void add_warnings(CallComparison& made, const ProfiledCall& before, const ProfiledCall& after) {
  std::vector<std::string>& warnings = made.costs.warnings;
  if (!before.input || !after.input) return;
  const bool invokes =
      summarize_call(after.input->invocation.function).kind == HostFunctionKind::invoke_contract;
  if (invokes && made.before.call == made.after.call &&
      before.input->invocation.function != after.input->invocation.function)
    warnings.emplace_back(
        "The calls differ in their arguments or their contract, and a change may come from that.");
}

}  // namespace

std::optional<ProfiledCall> on_equal_terms(const Profiler& profiler, const PastTransaction& past,
                                           const ProfiledCall& after) {
  if (past.call.profile.run.status == Status::success || !past.call.input.value().chain ||
      after.profile.run.simulation.value().profiled_as_declared)
    return std::nullopt;
  const std::vector<LedgerEntry>& footprint = past.call.input->invocation.footprint;
  for (const LedgerEntry& instance : footprint) {
    if (!xdr::is_instance(instance.key) || instance.entry.empty()) continue;
    const Bytes hash = executable_of(past.call.input->invocation, instance.key).wasm_hash;
    if (hash.empty()) continue;
    // The key that it lacked may be that of the code itself.
    Bytes code(past.call.input->invocation.entry_at(xdr::code_key(hash)));
    if (code.empty() && past.view) code = past.view(std::nullopt).find(xdr::code_key(hash)).entry;
    if (!code.empty())
      return what_if(profiler, past, {{{to_hex(hash), xdr::wasm_of(code), "its own code"}}});
  }
  return std::nullopt;
}

CallComparison compare_calls(const ProfiledCall& before, const ProfiledCall& after,
                             LibraryFrames library_frames) {
  Profile old_profile = profile_of(before, library_frames);
  const Profile new_profile = profile_of(after, library_frames);
  // One address can have two names: only one build may have symbols, or a file gave the name.
  for (auto& [address, label] : old_profile.labels.contracts) {
    if (new_profile.labels.contracts.contains(address))
      label = new_profile.labels.contracts.at(address);
  }
  CallComparison made{summarize_run(before, old_profile), summarize_run(after, new_profile)};
  made.costs = compare_costs(made.before, made.after);
  made.behaviour = behaviour_changes(before, after);
  made.paths = changed_paths(old_profile, new_profile, made.costs);
  add_warnings(made, before, after);
  made.name = after.profile.run.name;
  if (has_padding(old_profile) || has_padding(new_profile))
    made.notes.emplace_back("The fees leave out what was declared and not used.");
  for (const std::string& sentence : simulation_sentences(before.profile.run))
    made.notes.push_back("Before: " + sentence);
  for (const std::string& sentence : simulation_sentences(after.profile.run))
    made.notes.push_back(sentence);
  return made;
}

}  // namespace soroprof
