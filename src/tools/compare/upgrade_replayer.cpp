#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/error.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/call_summary.h"
#include "engine/host/ttl_operation.h"
#include "stellar/xdr.h"
#include "tools/compare/upgrade_replay.h"
#include "workload/what_if/guesses.h"

namespace soroprof {
namespace {

bool calls(const ProfiledCall& profiled, const std::string& contract) {
  // It may have failed before it got there.
  if (summarize_call(profiled.input.value().invocation.function).contract == contract) return true;
  return std::ranges::any_of(profiled.profile.tree.frames(), [&](const Frame& frame) {
    return frame.kind == FrameKind::contract && frame.contract == contract;
  });
}

// Why it can say nothing of a new build, if so.
std::string flaw_in(const RunInfo& run) {
  if (run.fidelity == Fidelity::incomplete)
    return "these inputs are missing: " + listed(run.missing, 3);
  return run.fidelity == Fidelity::differs
             ? "even on its own code it does not reproduce the chain: " + run.cause
             : "";
}

}  // namespace

UpgradeReplayer::UpgradeReplayer(const Profiler& profiler, const std::string& contract,
                                 std::vector<Replacement> builds)
    : profiler_(profiler),
      instance_key_(xdr::instance_key(contract)),
      builds_(std::move(builds)),
      result_{contract} {
  for (const Replacement& build : builds_) result_.coverage.emplace_back(build.name, build.wasm);
}

void UpgradeReplayer::add_files(const FileSources& sources) {
  for_each_call(
      sources,
      [&](const FoundCall& found) {
        if (found.call.invocation.find(instance_key_) != nullptr &&
            !ttl_operation_of(found.call.invocation.function))
          add(past_in_files(profiler_, sources, found.call));
      },
      [&](std::uint32_t protocol) {
        result_.unknowns.add(
            {UnknownKind::left_out, fmt::format("protocol {}", protocol),
             fmt::format("a call of protocol {} was not looked at, since there is no host for it",
                         protocol),
             "Give ledgers of the protocols that `soroprof --version` lists."});
      });
}

void UpgradeReplayer::add_range(const std::function<std::shared_ptr<LiveNetwork>()>& connect,
                                LedgerRange range, const FileSources& files) {
  constexpr std::uint32_t ledgers_held = 200;
  std::shared_ptr<LiveNetwork> network;
  for (std::uint32_t sequence = range.first; sequence <= range.last; ++sequence) {
    if ((sequence - range.first) % ledgers_held == 0) {
      network = connect();
      tell(fmt::format("Reading ledgers from {} to {}", sequence, range.last));
    }
    const auto ledger = network->ledger(sequence, {}, {sequence, range.last});
    if (ledger == nullptr) {
      network->options().download->require_room_for(0);
      throw Error(fmt::format("{} does not serve ledger {}", network->label(), sequence),
                  "Give a range that it has, or a server with an archive.");
    }
    for (std::size_t position = 0; position < ledger->transactions.size(); ++position) {
      const Transaction& transaction = ledger->transactions[position];
      if (!transaction.was_applied() || ttl_operation_of(transaction.envelope->function)) continue;
      const Envelope& envelope = transaction.envelope.value();
      if (std::ranges::count(envelope.read_only, instance_key_) +
              std::ranges::count(envelope.read_write, instance_key_) >
          0)
        add(past_on_network(profiler_, {network, ledger, position}, files));
    }
  }
}

void UpgradeReplayer::add(PastTransaction past) {
  // Both builds may ask for it, and from files it means reading the ledgers again.
  past.view = [find = std::move(past.view),
               found = std::optional<LedgerView>()](std::optional<std::uint32_t> after) mutable {
    if (after) return find(after);
    if (!found) found = find(after);
    return *found;
  };
  const ProfiledCall& before = past.call;
  const RunInfo& run = before.profile.run;
  ReplayedCall call{run.transaction, run.ledger, run.call, {}, flaw_in(run)};
  // A footprint can name a contract that the call never reaches, as when it only extends its TTL.
  if (call.remark.empty() && !calls(before, result_.contract)) return;
  WhatIf changes;
  for (const Replacement& build : builds_) {
    if (before.input.value().invocation.find(xdr::instance_key(build.contract)) != nullptr)
      changes.code.push_back(build);
  }
  const auto is_undeployed = [&](const LedgerEntry& entry) {
    return entry.key == instance_key_ && entry.entry.empty();
  };
  const Invocation& invocation = before.input.value().invocation;
  if (!call.remark.empty()) return leave_out(std::move(call), invocation);
  // A contract that is upgraded is not deployed again, so this call leaves nothing unknown.
  if (std::ranges::any_of(invocation.footprint, is_undeployed)) {
    call.remark = "the contract did not exist yet when it began";
    return result_.left_out.push_back(std::move(call));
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
  if (std::ranges::any_of(builds_, is_changed)) {
    const std::string function = subject_of(invocation);
    result_.unknowns.add(
        {UnknownKind::left_out, function,
         fmt::format("the call to {} in {} can reach the new code, and was left out because {}",
                     function, call.transaction, call.remark),
         "Give its entries with --state, earlier ledgers or a server, and the code that it ran "
         "with --wasm-dir."});
  }
  result_.left_out.push_back(std::move(call));
}

void UpgradeReplayer::add_replay(const PastTransaction& past, const WhatIf& changes,
                                 ReplayedCall call) {
  const ProfiledCall& before = past.call;
  const ProfiledCall after = what_if(profiler_, past, changes).value();
  const std::optional<ProfiledCall> redeclared = on_equal_terms(profiler_, past, after);
  if (redeclared) ++result_.redeclared;
  const CallComparison compared = compare_calls(redeclared ? *redeclared : before, after);
  const RunInfo& new_run = after.profile.run;
  ++result_.replayed;
  if (compared.before.status == new_run.status) result_.add_costs(compared);
  call.call = compared.after.call;
  call.behaviour = compared.behaviour.changes.value();
  call.rests_on_guess = !compared.behaviour.unknowns.empty();
  result_.unknowns.add(compared.behaviour.unknowns);
  for (Coverage& build : result_.coverage) build.add(after.profile);
  const std::optional<TrialResult>& as_declared = new_run.simulation.value().as_declared;
  if (!call.behaviour.empty()) {
    if (call.rests_on_guess)
      call.remark =
          "That is not certain, since " + compared.behaviour.unknowns.all()[0].reason + ".";
    result_.differing.push_back(std::move(call));
  } else if (before.profile.run.status == Status::success && as_declared &&
             !as_declared->passes()) {
    call.remark = as_declared->failure;
    result_.outgrown.push_back(std::move(call));
  }
}

}  // namespace soroprof
