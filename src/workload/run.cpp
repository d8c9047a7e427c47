#include "workload/run.h"

namespace soroprof {
namespace {

Profile profile_of_totals(const RawProfile& raw) {
  Profile profile;
  profile.run = raw.run;
  profile.bill = raw.bill;
  Cost& cost = profile.tree[NodeId::root].self = raw.run.cost.figures();
  // The sender chose the margin of a past call, and it would hide a change in the code.
  cost.fee = raw.bill.fee ? raw.bill.fee->total() : 0;
  for (const FeePart& part : raw.bill.over_declared) cost.fee -= std::min(cost.fee, part.stroops);
  return profile;
}

}  // namespace

const Profile& CallResult::profile() {
  if (!profile_)
    profile_ = depth < Depth::tree ? profile_of_totals(call.profile) : profile_of(call);
  return *profile_;
}

Profiler profiler_at(Depth depth, ReplayOptions options, SymbolFinder& symbols) {
  options.thorough = depth == Depth::evidence;
  return Profiler(options, depth < Depth::tree ? nullptr : &symbols);
}

CallResult run_call(CallInput input, std::optional<Outcome>& outcome, Depth depth,
                    const ReplayOptions& options, SymbolFinder& symbols) {
  if (depth > Depth::totals) {
    const Profiler profiler = profiler_at(depth, options, symbols);
    const Execution execution = profiler.execute(input.invocation);
    outcome = execution.recording.value().outcome;
    return {profiler.profile(std::move(input), execution), depth};
  }
  if (!outcome) outcome = run_on_host(input.invocation);
  CallTotals totals = totals_of(input, *outcome);
  RawProfile raw;
  raw.run = {.name = input.name,
             .protocol = input.invocation.ledger.protocol,
             .status = totals.status,
             .result = std::move(totals.result),
             .cost = totals.cost,
             .notes = input.notes};
  raw.bill = std::move(totals.bill);
  return {{std::move(input), std::move(raw)}, depth};
}

}  // namespace soroprof
