#include "engine/profiler/fidelity.h"

#include <fmt/format.h>

#include <utility>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/billing/billing.h"
#include "engine/billing/limits.h"
#include "engine/billing/usage.h"
#include "engine/host/ttl_operation.h"
#include "model/bill.h"
#include "stellar/describe.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

Bytes writes_hash(const Outcome& outcome) {
  std::map<Bytes, Bytes> left;
  for (const EntryChange& change : outcome.changes) {
    if (!change.entry.empty()) left[change.key] = change.entry;
  }
  return hash_of_writes(left);
}

std::string likely_cause(const CallInput& input) {
  if (!input.alteration.empty()) return "it was replayed " + input.alteration;
  if (!input.default_settings.empty()) {
    return "the likely cause is that the network's settings were not the built-in ones: pass "
           "--settings";
  }
  if (!input.guessed.empty()) return "the likely cause is a wrong guess at an entry";
  return "the likely cause is that the settings or the entries given are not those of that ledger";
}

// stellar-core can still fail a call that the host has passed.
Judgement judge_status(const CallInput& input, const Outcome& outcome) {
  const bool is_ttl = ttl_operation_of(input.invocation.function).has_value();
  if (outcome.error)
    return {outcome.over_budget() ? Status::over_budget : Status::failed, outcome.error->text()};
  if (input.is_on_chain() && !input.chain->succeeded() &&
      difference_from_chain(input, outcome).empty())
    return {Status::failed,
            name_of(input.chain->result) + (is_ttl ? "" : ", after the host had succeeded")};
  if (input.envelope.empty()) {
    const std::vector<Limit> limits = limits_of(as_declared(input, outcome), outcome, false);
    if (const Limit* broken = first_broken(limits))
      return {Status::failed,
              fmt::format("too many {} for the network, after the host had succeeded",
                          label_of(broken->resource))};
  }
  if (input.simulation && !input.simulation->verdict().passes())
    return {Status::failed, input.simulation->verdict().failure};
  return {Status::success, is_ttl ? "" : describe_value(outcome.value)};
}

// Empty if the profile differs neither from the host's run nor from the chain's.
std::string why_it_differs(const CallInput& input, const Outcome& outcome,
                           const std::string& divergence) {
  if (!divergence.empty())
    return "the totals are the host's, but the replay diverged " + divergence;
  if (!input.chain) return "";
  if (const std::string difference = difference_from_chain(input, outcome); !difference.empty())
    return difference + "; " + likely_cause(input);
  if (!input.simulation || input.simulation->verdict().passes() == input.chain->succeeded())
    return "";
  return fmt::format("the replay {} and the chain did not; it was replayed {}",
                     input.chain->succeeded() ? "failed" : "succeeded", input.alteration);
}

Judgement judge_stopped_call(const ChainRecord& chain, const std::string& reason) {
  if (reason.empty())
    return judge_incomplete(chain,
                            "stellar-core stopped before the host ran, for a reason that the "
                            "entries given do not show");
  Judgement judgement = judge_incomplete(
      chain, chain.cost()
                 ? ""
                 : "its node kept no diagnostics, so there were no figures to check against");
  judgement.fidelity = chain.cost() ? Fidelity::exact : Fidelity::unchecked;
  return judgement;
}

}  // namespace

std::string difference_in_result(const Outcome& outcome, const ChainRecord& chain) {
  const std::string ours =
      outcome.succeeded() ? "succeeded" : "failed with " + outcome.error->text();
  const std::string theirs = chain.succeeded() ? "succeeded" : "failed with " + chain.failure();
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
  if (chain.error) return chain.error == outcome.error ? "" : both;
  // These two results do not show how the host's run ended.
  if (chain.result == OperationResult::internal_error ||
      chain.result == OperationResult::unknown_failure)
    return "";
  // After a good run of the host, stellar-core can still find a limit passed or a fee too low.
  if (chain.result == OperationResult::insufficient_refundable_fee)
    return outcome.succeeded() ? "" : both;
  if (chain.result == OperationResult::resource_limit_exceeded)
    return outcome.succeeded() || outcome.over_budget() ? "" : both;
  return chain.result == OperationResult::trapped && !outcome.succeeded() ? "" : both;
}

std::string difference_from_chain(const Outcome& outcome, const ChainRecord& chain) {
  std::string difference = difference_in_result(outcome, chain);
  if (!chain.cost() || chain.cost() == Cost{outcome.cpu, outcome.memory}) {
    return difference;
  }
  return fmt::format("{}the replay cost {} instructions and {} bytes, and the chain {} and {}",
                     difference.empty() ? "" : difference + "; ", grouped(outcome.cpu),
                     grouped(outcome.memory), grouped(chain.cost()->cpu),
                     grouped(chain.cost()->memory));
}

std::string difference_from_chain(const CallInput& input, const Outcome& outcome) {
  const ChainRecord& chain = input.chain.value();
  const Invocation& call = input.invocation;
  if (!ttl_operation_of(call.function)) return difference_from_chain(outcome, chain);
  const std::string failure = check_entries(call) + check_effects(call, outcome);
  if (failure.empty() != chain.succeeded()) {
    return failure.empty()
               ? "the replay succeeded but the chain failed with " + name_of(chain.result)
               : "the chain succeeded, but in the replay " + failure;
  }
  const Fee fee = fee_for(call, failure.empty() ? outcome : Outcome());
  if (!chain.fee || fee == *chain.fee) return "";
  return fmt::format("the replay pays {} stroops and {} of rent, and the chain {} and {}",
                     grouped(non_negative(fee.non_refundable)), grouped(non_negative(fee.rent)),
                     grouped(non_negative(chain.fee->non_refundable)),
                     grouped(non_negative(chain.fee->rent)));
}

bool ran_the_call(const CallInput& input, const Execution& execution) {
  return execution.recording &&
         (!input.chain || input.missing.empty() ||
          difference_from_chain(input, execution.recording->outcome).empty());
}

Judgement judge(const CallInput& input, const Execution& execution, const std::string& divergence) {
  if (!execution.recording) return judge_stopped_call(input.chain.value(), execution.stop_reason);
  if (!ran_the_call(input, execution)) {
    return judge_incomplete(input.chain.value(),
                            "it needs entries that no source shows; give them with --state, "
                            "contract code with --wasm-dir, or earlier ledgers");
  }
  const Outcome& outcome = execution.recording->outcome;
  Judgement judgement = judge_status(input, outcome);
  judgement.cause = why_it_differs(input, outcome, divergence);
  if (!judgement.cause.empty()) {
    judgement.fidelity = Fidelity::differs;
  } else if (!input.chain) {
    judgement.cause =
        "it ran here on the official host, and there is no chain figure to compare with";
  } else if (ttl_operation_of(input.invocation.function) ? !input.chain->fee
                                                         : !input.chain->cost()) {
    judgement.cause =
        "the result is the chain's, but its node kept no diagnostics, so there were no figures to "
        "check against";
  } else {
    judgement.fidelity = Fidelity::exact;
  }
  return judgement;
}

Judgement judge_incomplete(const ChainRecord& chain, std::string cause) {
  if (chain.succeeded()) return {Status::success, "", Fidelity::incomplete, std::move(cause)};
  return {chain.error == budget_exceeded ? Status::over_budget : Status::failed,
          printable(chain.failure()), Fidelity::incomplete, std::move(cause)};
}

}  // namespace soroprof
