#include "jobs/compare_calls.h"

#include "host/call_summary.h"
#include "jobs/baseline.h"
#include "jobs/behaviour.h"
#include "jobs/profiler.h"

namespace soroprof {
namespace {

bool has_padding(const Profile& profile) {
  return profile.bill.fee && profile.bill.fee->total() != digest_of(profile).total().fee;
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

CallComparison compare_calls(const Trace& before, const Trace& after,
                             LibraryFrames library_frames) {
  const Profile old_profile = named_profile(before, library_frames);
  const Profile new_profile = named_profile(after, library_frames);
  // One address can have two names: only one build may have symbols, or a file gave the name.
  const ContractLabels labels = contract_labels(new_profile);
  CallComparison made{digest_of(before, old_profile, labels),
                      digest_of(after, new_profile, labels)};
  made.costs = compare_digests(made.before, made.after);
  made.behaviour = behaviour_changes(before, after);
  made.paths = changed_paths(old_profile, new_profile, labels, made.costs);
  add_warnings(made, before, after);
  if (has_padding(old_profile) || has_padding(new_profile))
    made.notes.emplace_back("The fees leave out what was declared and not used.");
  return made;
}

}  // namespace soroprof
