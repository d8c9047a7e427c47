#include "tools/compare/upgrade_replayer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/error.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "stellar/xdr.h"
#include "workload/what_if/guesses.h"
#include "workload/what_if/what_if.h"

namespace soroprof {
namespace {

bool calls(const ProfiledCall& profiled, const std::string& contract) {
  // A call to the contract may have failed before it entered the contract.
  if (summarize_call(profiled.input.value().invocation.function).contract == contract) return true;
  return std::ranges::any_of(profiled.profile.tree.frames(), [&](const Frame& frame) {
    return frame.kind == FrameKind::contract && frame.contract == contract;
  });
}

// Why this run cannot be compared with one on a new build. It is empty if it can.
std::string flaw_in(const RunInfo& run) {
  if (run.fidelity == Fidelity::incomplete)
    return "these inputs are missing: " + listed(run.missing, 3);
  return run.fidelity == Fidelity::differs
             ? "even on its own code it does not reproduce the chain: " + run.cause
             : "";
}

struct UpgradeReplayer {
  void add(const PastTransaction& past);
  void leave_out(ReplayedCall call, const Invocation& invocation);
  void add_replay(const PastTransaction& past, const WhatIf& changes, ReplayedCall call);

  const Profiler& profiler;
  std::vector<Replacement> builds;
  UpgradeReplay result;
};

void UpgradeReplayer::add(const PastTransaction& past) {
  const ProfiledCall& before = past.call;
  const RunInfo& run = before.profile.run;
  ReplayedCall call{run.transaction, run.ledger, run.call, {}, flaw_in(run)};
  // A footprint can name a contract that the call never reaches, as when it only extends its TTL.
  if (call.remark.empty() && !calls(before, result.contract)) return;
  const Invocation& invocation = before.input.value().invocation;
  if (!call.remark.empty()) return leave_out(std::move(call), invocation);
  // An upgraded contract is not deployed again, so leaving this call out leaves nothing unknown.
  if (invocation.find(xdr::instance_key(result.contract))->entry.empty()) {
    call.remark = "the contract did not exist yet when it began";
    return result.left_out.push_back(std::move(call));
  }

  WhatIf changes;
  for (const Replacement& build : builds) {
    if (invocation.find(xdr::instance_key(build.contract)) != nullptr)
      changes.code.push_back(build);
  }
  if (const auto error = refusal_of([&] { add_replay(past, changes, call); })) {
    call.remark = printable(error->what());
    leave_out(std::move(call), invocation);
  }
}

// How far such a call would have got is not known, so any changed code in its footprint counts.
void UpgradeReplayer::leave_out(ReplayedCall call, const Invocation& invocation) {
  const auto is_changed = [&](const Replacement& build) {
    const Bytes key = xdr::instance_key(build.contract);
    return invocation.find(key) != nullptr &&
           executable_of(invocation, key).wasm_hash != sha256(build.wasm);
  };
  if (std::ranges::any_of(builds, is_changed)) {
    const std::string function = subject_of(invocation);
    result.unknowns.add(
        {UnknownKind::left_out, function,
         fmt::format("the call to {} in {} can reach the new code, and was left out because {}",
                     function, call.transaction, call.remark),
         "Give its entries with --state, earlier ledgers or a server, and the code that it ran "
         "with --wasm-dir."});
  }
  result.left_out.push_back(std::move(call));
}

void UpgradeReplayer::add_replay(const PastTransaction& past, const WhatIf& changes,
                                 ReplayedCall call) {
  const ProfiledCall& before = past.call;
  const ProfiledCall after = what_if(profiler, past, changes).value();
  const std::optional<ProfiledCall> redeclared = on_equal_terms(profiler, past, after);
  if (redeclared) ++result.redeclared;
  const CallComparison compared = compare_calls(redeclared ? *redeclared : before, after);
  const RunInfo& new_run = after.profile.run;
  ++result.replayed;
  if (compared.before.status == new_run.status)
    result.add_costs(compared.before, compared.after, compared.costs);
  call.call = compared.after.call;
  call.behaviour = compared.behaviour.changes.value();
  call.rests_on_guess = !compared.behaviour.unknowns.empty();
  result.unknowns.add(compared.behaviour.unknowns);
  for (Coverage& build : result.coverage) build.add(after.input.value(), after.profile);
  const std::optional<TrialResult>& as_declared = new_run.simulation.value().as_declared;
  if (!call.behaviour.empty()) {
    if (call.rests_on_guess)
      call.remark =
          "That is not certain, since " + compared.behaviour.unknowns.all()[0].reason + ".";
    result.differing.push_back(std::move(call));
  } else if (before.profile.run.status == Status::success && as_declared &&
             !as_declared->passes()) {
    call.remark = as_declared->failure;
    result.outgrown.push_back(std::move(call));
  }
}

}  // namespace

UpgradeReplay replay_calls_to(const std::string& contract, std::vector<Replacement> builds,
                              History& history, const Profiler& profiler) {
  UpgradeReplayer replayer{profiler, std::move(builds), {contract}};
  UpgradeReplay& result = replayer.result;
  for (const Replacement& build : replayer.builds)
    result.coverage.emplace_back(build.name, build.wasm);
  const auto without_host = [&](std::uint32_t protocol) {
    result.unknowns.add(
        {UnknownKind::left_out, fmt::format("protocol {}", protocol),
         fmt::format("a call of protocol {} was not looked at, since there is no host for it",
                     protocol),
         "Give ledgers of the protocols that `soroprof --version` lists."});
  };
  const auto take = [&](const auto& call) { replayer.add(replay_past(profiler, call)); };
  history.for_each_call({calls_to(contract), take, without_host});
  return std::move(result);
}

}  // namespace soroprof
