#include "engine/profiler/profiler.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "engine/billing/fee_frames.h"
#include "engine/host/describe.h"
#include "engine/profiler/billing.h"
#include "engine/profiler/evidence.h"
#include "engine/profiler/fidelity.h"
#include "engine/profiler/naming.h"
#include "engine/profiler/reproduce.h"
#include "state/ledger/networks.h"

namespace soroprof {
namespace {

void describe_invocation(Trace& trace) {
  const Invocation& invocation = trace.invocation.value();
  RunInfo& run = trace.profile.run;
  run.ledger = invocation.ledger.sequence;
  run.protocol = invocation.ledger.protocol;
  run.close_time = invocation.ledger.close_time;
  run.limit = {invocation.declared.instructions,
               static_cast<std::uint64_t>(invocation.settings.max_memory)};
  if (trace.chain && trace.chain->has_figures())
    run.chain = {trace.chain->cpu(), trace.chain->memory()};
  run.call = call_label(trace);
}

void describe_outcome(Trace& trace, const Outcome& outcome) {
  RunInfo& run = trace.profile.run;
  run.status = outcome.over_budget() ? Status::over_budget : Status::failed;
  run.result = outcome.error;
  if (!outcome.succeeded()) return;
  const bool failed_afterwards = trace.chain && !trace.chain->succeeded() &&
                                 trace.alteration.empty() &&
                                 difference_from_chain(outcome, *trace.chain).empty();
  if (failed_afterwards) {
    run.result = trace.chain->result + ", after the host had succeeded";
    return;
  }
  run.status = Status::success;
  try {
    run.result = describe_value(outcome.value);
  } catch (const Malformed&) {
    run.result = "a value that is too deep to show";
  }
}

}  // namespace

Trace Profiler::past_call(PastCall call) const {
  Trace trace{.envelope = call.envelope, .chain = call.chain};
  RunInfo& run = trace.profile.run;
  run.transaction = run.name = to_hex(call.hash);
  run.network = printable(network_name(call.passphrase));
  run.default_settings = call.default_settings;
  run.notes = call.notes;
  if (stopped_before_host(call.chain)) {
    trace.invocation = call.invocation;
    describe_invocation(trace);
    for (const UnknownEntry& unknown : call.unknowns)
      run.missing.push_back(key_label(call.invocation.footprint[unknown.entry].key));
    judge_stopped_call(trace, reason_to_stop(call));
    add_bill(trace, nullptr);
    return trace;
  }
  Reproduction reproduction = reproduce(call, options_.detail());
  trace.invocation = std::move(call.invocation);
  run.guessed = std::move(reproduction.guessed);
  run.missing = std::move(reproduction.missing);
  return finish(std::move(trace), reproduction.recording);
}

Trace Profiler::run(Trace trace) const {
  if (!trace.invocation) {
    throw Error("this trace does not hold the call itself, so it cannot be run again",
                "`soroprof profile` and `soroprof top` report on it as it is.");
  }
  if (trace.chain && stopped_before_host(*trace.chain)) return trace;
  const Recording recording = record(*trace.invocation, options_.detail());
  return finish(std::move(trace), recording);
}

Trace Profiler::finish(Trace trace, const Recording& recording) const {
  if (finder_ != nullptr) add_symbols(trace, *finder_);
  add_contract_names(trace);
  Profile replayed = lacks_entries(trace, recording.outcome)
                         ? Profile()
                         : replay(trace.invocation.value(), recording, options_,
                                  trace.contract_names, trace.symbols);
  RunInfo& run = trace.profile.run;
  run.cost = replayed.run.cost;
  run.divergence = replayed.run.divergence;
  run.cut_short = replayed.run.cut_short;
  replayed.run = std::move(run);
  trace.profile = std::move(replayed);
  describe_invocation(trace);
  describe_outcome(trace, recording.outcome);
  judge(trace, recording.outcome);
  add_bill(trace, &recording.outcome);
  if (options_.thorough) gather_evidence(trace, recording);
  return trace;
}

Profile named_profile(const Trace& trace, LibraryFrames library_frames) {
  Profile profile = symbolize(trace.profile, trace.symbols, library_frames);
  add_fee_frames(profile);
  return profile;
}

void move_to_protocol(Trace& trace, std::uint32_t protocol) {
  if (!trace.invocation || trace.invocation->ledger.protocol == protocol) return;
  const auto defaulted = fit_prices(trace.invocation->settings, protocol);
  if (!defaulted.empty()) {
    trace.profile.run.notes.push_back(
        "These cost types have the host's default prices: " + listed(defaulted, 3) + ".");
  }
  trace.invocation->ledger.protocol = protocol;
  trace.alteration = fmt::format("on protocol {}", protocol);
}

}  // namespace soroprof
