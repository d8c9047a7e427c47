#include "engine/profiler/profiler.h"

#include "engine/billing/billing.h"
#include "engine/failure/failure.h"
#include "engine/host/call_summary.h"
#include "engine/host/diagnostics.h"
#include "engine/host/keys.h"
#include "engine/profiler/evidence.h"
#include "engine/profiler/fidelity.h"
#include "engine/profiler/naming.h"
#include "query/failure_site.h"

namespace soroprof {
namespace {

std::string call_label(const ProfileData& profile, const CallSummary& call) {
  const std::string wasm = to_hex(call.wasm_hash).substr(0, 8);
  std::string label = call.text(Labels{contract_labels(profile)}.contract(call.contract));
  if (wasm.empty()) return label;
  return label + (call.kind == HostFunctionKind::upload_wasm ? " " : " from Wasm ") + wasm;
}

// Adds to the costs what a report says of the call: its name, its status, its fidelity and its
// notes.
RawProfile described(RawProfile profile, const CallInput& input, Judgement judgement) {
  const Invocation& invocation = input.invocation;
  const CallSummary call = summarize_call(invocation.function);
  profile.target = call;
  profile.names = names_by_address(input, profile.tree);
  std::optional<Cost> chain = input.chain ? input.chain->cost() : std::nullopt;
  if (call.is_ttl_operation() && input.chain) chain = Cost();
  const bool is_incomplete = judgement.fidelity == Fidelity::incomplete;
  RunInfo run{.transaction = input.transaction,
              .name = input.name,
              .call = call_label(profile, call),
              .network = input.network,
              .ledger = invocation.ledger.sequence,
              .protocol = invocation.ledger.protocol,
              .close_time = invocation.ledger.close_time,
              .status = judgement.status,
              .result = std::move(judgement.result),
              .cost = is_incomplete ? chain.value_or(profile.run.cost) : profile.run.cost,
              .limit = invocation.budget(),
              .chain = chain,
              .fidelity = judgement.fidelity,
              .cause = printable(judgement.cause),
              .divergence = profile.run.divergence,
              .cut_short = profile.run.cut_short,
              .folded = profile.run.folded,
              .default_settings = input.default_settings,
              .notes = input.notes,
              .simulation = input.simulation,
              .risks = input.risks};
  if (is_incomplete) {
    for (const Bytes& key : input.missing) run.missing.push_back(key_label(key));
  } else {
    for (const Guess& guess : input.guessed) run.guessed.push_back(text_of(guess));
  }
  append(run.notes, notes_on_bill(input, profile.bill));
  profile.run = std::move(run);
  return profile;
}

RawProfile profile_without_run(const CallInput& input, const Execution& execution) {
  const Judgement judgement = judge(input, execution, "");
  RawProfile profile;
  if (judgement.fidelity == Fidelity::incomplete) {
    profile.bill = bill_from_chain(input);
    return described(std::move(profile), input, judgement);
  }
  profile.bill = bill_for(input, {.error = HostError()}, judgement.status, {});
  profile = described(std::move(profile), input, judgement);
  profile.run.notes.push_back(diagnostic(note::stopped_before_host, execution.stop_reason));
  return profile;
}

RawProfile profile_of_run(const CallInput& input, const Execution& execution,
                          const ReplayOptions& options) {
  const Recording& recording = execution.recording.value();
  RawProfile profile = replay(input.invocation, recording, options, input.symbols);
  const Judgement judgement = judge(input, execution, profile.run.divergence);
  profile.bill =
      bill_for(input, recording.outcome, judgement.status, std::move(profile.bill.events));
  if (options.thorough && !recording.log.empty())
    profile = with_evidence(std::move(profile), input, recording);
  return described(std::move(profile), input, judgement);
}

}  // namespace

const Symbols& ProfiledCall::symbols() const {
  static const Symbols none;
  return input ? input->symbols : none;
}

ProfiledCall Profiler::profile(CallInput input, const Execution& execution) const {
  if (execution.recording) {
    if (finder_ != nullptr) input.symbols = symbols_for(input, *finder_);
    input.names = names_for(input);
  }
  const Recording* recording = ran_the_call(input, execution) ? &*execution.recording : nullptr;
  RawProfile raw = recording != nullptr ? profile_of_run(input, execution, options_)
                                        : profile_without_run(input, execution);
  const std::vector<Bytes>& diagnostics = diagnostics_of(input, recording);
  raw.run.log = logged_lines(diagnostics);
  if (options_.finds_causes && raw.run.status == Status::failed) {
    raw.run.failure_cause =
        find_cause(input, recording, raw, {contract_labels(raw), key_labels(raw)});
  }
  if (raw.run.status == Status::over_budget)
    raw.run.failure_cause = find_shortage(input.invocation, raw.run.cost, diagnostics);
  return {std::move(input), std::move(raw)};
}

ProfiledCall Profiler::profile(CallInput input) const {
  const Execution execution = execute(input.invocation);
  return profile(std::move(input), execution);
}

ProfiledCall Profiler::profile_again(ProfiledCall saved) const {
  if (!saved.input) {
    throw Error("this trace does not hold the call itself, so it cannot be run again",
                "`soroprof profile` and `soroprof top` report on it as it is.");
  }
  if (saved.input->is_on_chain() && saved.input->chain->stopped_before_host()) return saved;
  return profile(std::move(*saved.input));
}

CallTotals totals_of(const CallInput& input, const Outcome& outcome) {
  Judgement judgement = judge(input, {Recording{outcome}}, "");
  Bill bill = bill_for(input, outcome, judgement.status, {});
  return {judgement.status,
          std::move(judgement.result),
          {.cpu = outcome.cpu, .memory = outcome.memory, .fee = bill.fee.value().total()},
          std::move(bill)};
}

Profile profile_of(const RawProfile& raw, const Symbols& symbols, LibraryFrames library_frames) {
  Profile profile = symbolize(raw, symbols, library_frames);
  locate_failure(profile);
  add_fee_frames(profile);
  profile.labels.contracts = contract_labels(profile);
  profile.labels.keys = key_labels(profile);
  return profile;
}

ProfiledCall with_note(ProfiledCall call, const Diagnostic& note) {
  // The input's notes come first.
  Diagnostics& notes = call.profile.run.notes;
  notes.insert(notes.begin() + std::ssize(call.input.value().notes), note);
  call.input->notes.push_back(note);
  return call;
}

ProfiledCall without_tree(ProfiledCall call, const std::string& cause) {
  const CallInput& input = call.input.value();
  const RunInfo& run = call.profile.run;
  RawProfile totals;
  totals.run.cost = run.cost;
  totals.bill = input.chain ? bill_from_chain(input) : call.profile.bill;
  call.profile =
      described(std::move(totals), input,
                input.chain ? judge_incomplete(*input.chain, cause)
                            : Judgement{run.status, run.result, Fidelity::incomplete, cause});
  return call;
}

void require_tree(const RunInfo& run) {
  if (run.fidelity != Fidelity::incomplete) return;
  throw Error(
      "there is no profile of this call, because these inputs are missing: " +
          listed(run.missing, 20),
      "Give entries with --state or with earlier ledgers, and contract code with --wasm-dir.");
}

}  // namespace soroprof
