#include "workload/run.h"

#include "engine/host/call_summary.h"
#include "engine/profiler/naming.h"
#include "stellar/contract_spec.h"

namespace soroprof {
namespace {

Profile profile_of_totals(const RawProfile& raw) {
  Profile profile;
  profile.run = raw.run;
  profile.bill = raw.bill;
  profile.target = raw.target;
  profile.names = raw.names;
  profile.labels.contracts = contract_labels(profile);
  Cost& cost = profile.tree[NodeId::root].self = raw.run.cost.figures();
  // The sender chose the margin of a past call, and it would hide a change in the code.
  cost.fee = raw.bill.fee ? raw.bill.fee->total() : 0;
  for (const FeePart& part : raw.bill.over_declared) cost.fee -= std::min(cost.fee, part.stroops);
  return profile;
}

ProfiledCall with_totals(CallInput input, const Outcome& outcome) {
  CallTotals totals = totals_of(input, outcome);
  RawProfile raw;
  raw.run = {.name = input.name,
             .protocol = input.invocation.ledger.protocol,
             .status = totals.status,
             .result = std::move(totals.result),
             .cost = totals.cost,
             .notes = input.notes};
  raw.bill = std::move(totals.bill);
  raw.target = summarize_call(input.invocation.function);
  input.names = names_for(input);
  raw.names = names_by_address(input, raw.tree);
  return {std::move(input), std::move(raw)};
}

// A workload deploys each contract by itself, so its deployment goes by the contract's name.
void name_deployment(ProfiledCall& call) {
  RawProfile& profile = call.profile;
  if (!profile.target || profile.target->kind != HostFunctionKind::create_contract) return;
  const CallInput& input = call.input.value();
  const std::string contract = created_address(input.invocation);
  const std::string wasm = to_hex(summarize_call(input.invocation.function).wasm_hash);
  if (const auto name = input.names.find(wasm); name != input.names.end())
    profile.names.emplace(contract, name->second);
  profile.target->contract = contract;
  profile.target->function = constructor_name;
  profile.run.call = profile.target->text(Labels{contract_labels(profile)}.contract(contract));
}

}  // namespace

const Profile& CallResult::profile() {
  if (!profile_)
    profile_ = depth < Depth::tree ? profile_of_totals(call.profile) : profile_of(call);
  return *profile_;
}

Profiler profiler_for(const RunOptions& options, SymbolFinder& symbols) {
  ReplayOptions replay = options.replay;
  replay.thorough = options.depth == Depth::evidence;
  return Profiler(replay, options.depth < Depth::tree ? nullptr : &symbols);
}

CallResult run_call(CallInput input, std::optional<Outcome>& outcome, const RunOptions& options,
                    SymbolFinder& symbols, std::optional<Recording> recording) {
  const bool replays = options.depth > Depth::totals;
  Execution execution;
  if (replays || options.keeps_behaviour) {
    if (!recording || recording->detail != options.detail())
      recording = record(input.invocation, options.detail());
    outcome = execution.recording.emplace(std::move(*recording)).outcome;
  } else if (!outcome) {
    outcome = run_on_host(input.invocation);
  }
  CallResult result(replays ? profiler_for(options, symbols).profile(std::move(input), execution)
                            : with_totals(std::move(input), *outcome),
                    options.depth);
  name_deployment(result.call);
  if (options.keeps_behaviour)
    result.behaviour = behaviour_of(result.call, execution.recording.value());
  return result;
}

}  // namespace soroprof
