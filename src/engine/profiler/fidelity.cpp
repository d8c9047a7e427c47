#include "engine/profiler/fidelity.h"

#include <fmt/format.h>

#include <utility>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/host/xdr.h"

namespace soroprof {
namespace {

Bytes writes_hash(const Outcome& outcome) {
  std::map<Bytes, Bytes> left;
  for (const EntryChange& change : outcome.changes) {
    if (!change.entry.empty()) left[change.key] = change.entry;
  }
  return hash_of_writes(left);
}

std::string likely_cause(const Trace& trace) {
  const RunInfo& run = trace.profile.run;
  if (!trace.alteration.empty()) return "it was replayed " + trace.alteration;
  if (!run.default_settings.empty()) {
    return "the likely cause is that the network's settings were not the built-in ones: pass "
           "--settings";
  }
  if (!run.guessed.empty()) return "the likely cause is a wrong guess at an entry";
  return "the likely cause is that the settings or the entries given are not those of that ledger";
}

void make_incomplete(Trace& trace, std::string cause) {
  RunInfo run = std::move(trace.profile.run);
  run.fidelity = Fidelity::incomplete;
  run.cause = std::move(cause);
  run.cost = run.chain.value_or(Figures{});
  run.divergence.clear();
  run.cut_short = false;
  run.guessed.clear();
  const ChainRecord& chain = trace.chain.value();
  run.status = chain.succeeded() ? Status::success : Status::failed;
  if (chain.error == "Error(Budget, ExceededLimit)") run.status = Status::over_budget;
  run.result = chain.error.empty() && !chain.succeeded() ? chain.result : chain.error;
  trace.profile = {.run = std::move(run)};
}

}  // namespace

std::string difference_in_result(const Outcome& outcome, const ChainRecord& chain) {
  const std::string ours = outcome.succeeded() ? "succeeded" : "failed with " + outcome.error;
  const std::string theirs =
      chain.succeeded() ? "succeeded"
                        : "failed with " + (chain.error.empty() ? chain.result : chain.error);
  std::string both = fmt::format("the replay {} but the chain {}", ours, theirs);
  if (chain.succeeded()) {
    if (!outcome.succeeded()) return both;
    if (sha256(outcome.value + xdr::list_of(outcome.events)) != chain.success_hash) {
      return "the replay returned another value, or emitted other events, than the chain";
    }
    return writes_hash(outcome) == chain.writes_hash
               ? ""
               : "the replay wrote other entries than the chain";
  }
  if (!chain.error.empty()) return chain.error == outcome.error ? "" : both;
  // That says nothing of how the host ended.
  if (chain.result == internal_error_result) return "";
  // After a good run of the host, stellar-core can still find a limit passed or a fee too low.
  if (chain.result == "InsufficientRefundableFee") return outcome.succeeded() ? "" : both;
  if (chain.result == "ResourceLimitExceeded")
    return outcome.succeeded() || outcome.over_budget() ? "" : both;
  return chain.result == "Trapped" && !outcome.succeeded() ? "" : both;
}

std::string difference_from_chain(const Outcome& outcome, const ChainRecord& chain) {
  std::string difference = difference_in_result(outcome, chain);
  if (!chain.has_figures() || (outcome.cpu == chain.cpu() && outcome.memory == chain.memory())) {
    return difference;
  }
  return fmt::format("{}the replay cost {} instructions and {} bytes, and the chain {} and {}",
                     difference.empty() ? "" : difference + "; ", grouped(outcome.cpu),
                     grouped(outcome.memory), grouped(chain.cpu()), grouped(chain.memory()));
}

bool stopped_before_host(const ChainRecord& chain) {
  return chain.result == "EntryArchived" ||
         (!chain.succeeded() && chain.has_figures() && chain.cpu() == 0);
}

bool lacks_entries(const Trace& trace, const Outcome& outcome) {
  return trace.chain && !trace.profile.run.missing.empty() &&
         !difference_from_chain(outcome, *trace.chain).empty();
}

void judge(Trace& trace, const Outcome& outcome) {
  RunInfo& run = trace.profile.run;
  const std::string difference = trace.chain ? difference_from_chain(outcome, *trace.chain) : "";
  if (lacks_entries(trace, outcome)) {
    return make_incomplete(trace,
                           "it needs entries that no source shows; give them with --state, "
                           "contract code with --wasm-dir, or earlier ledgers");
  }
  run.missing.clear();
  run.fidelity = Fidelity::differs;
  if (!run.divergence.empty()) {
    run.cause = "the totals are the host's, but the replay diverged " + run.divergence;
  } else if (!difference.empty()) {
    run.cause = difference + "; " + likely_cause(trace);
  } else if (run.chain) {
    run.fidelity = Fidelity::exact;
    run.cause.clear();
  } else {
    run.fidelity = Fidelity::unchecked;
    run.cause =
        trace.chain
            ? "the result is the chain's, but its node kept no diagnostics, so there were no "
              "figures to check against"
            : "it ran here on the official host, and there is no chain figure to compare with";
  }
}

void judge_stopped_call(Trace& trace, const std::string& reason) {
  make_incomplete(
      trace,
      "stellar-core stopped before the host ran, for a reason that the entries given do not show");
  if (reason.empty()) return;
  RunInfo& run = trace.profile.run;
  run.fidelity = run.chain ? Fidelity::exact : Fidelity::unchecked;
  run.cause =
      run.chain ? "" : "its node kept no diagnostics, so there were no figures to check against";
  run.guessed = std::exchange(run.missing, {});
  run.notes.push_back(
      "stellar-core stopped before the host ran, so nothing was metered: " + reason + ".");
}

}  // namespace soroprof
