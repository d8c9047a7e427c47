#include "engine/failure/failure.h"

#include <fmt/core.h>

#include <span>

#include "base/lists.h"
#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/shortage.h"
#include "engine/wasm/features.h"

namespace soroprof {
namespace {

std::optional<Cause> stack_cause(const FailedCall& call) {
  const std::optional<Failure>& failure = call.failure;
  if (!failure || !failure->is_stack_overflow()) return std::nullopt;
  const std::string contract = call.contract();
  Cause cause{.kind = CauseKind::trap,
              .message = fmt::format("{} had a stack overflow.", call.name(contract)),
              .remedy =
                  "Keep large values off the stack, or recurse less. If the contract is linked "
                  "with -zstack-size, as `soroprof optimize --apply` does it, raise that.",
              .contract = contract};
  const std::string wasm = to_hex(executable_at(call.input.invocation, contract).wasm_hash);
  for (const StackUse& stack : call.profile.evidence.stacks) {
    if (stack.wasm != wasm) continue;
    cause.details.push_back(fmt::format("Its stack has {} bytes, and this call needs at least {}.",
                                        grouped(stack.size), grouped(stack.peak)));
  }
  return cause;
}

std::optional<Cause> trap_cause(const FailedCall& call) {
  const std::optional<Failure>& failure = call.failure;
  const std::string contract = call.contract();
  if (call.has_panicked()) {
    return with_absent_key({.kind = CauseKind::panic,
                            .message = call.name(contract) + " panicked.",
                            .contract = contract},
                           call);
  }
  if (!failure || failure->kind != FailureKind::trap) return std::nullopt;
  return Cause{
      .kind = CauseKind::trap,
      .message = fmt::format("The Wasm of {} trapped: {}.", call.name(contract), failure->detail),
      .remedy =
          "That is a fault in the contract's code. Have it test its operands before that step, and "
          "raise an error of its own.",
      .contract = contract};
}

std::optional<Cause> upload_cause(const FailedCall& call) {
  const Bytes& function = call.input.invocation.function;
  const Bytes code = function.empty() ? "" : summarize_call(function).wasm;
  if (code.empty()) return std::nullopt;
  const HostMessage* said = call.messages.first();
  Cause cause{CauseKind::invalid_wasm,
              fmt::format("The host refuses this Wasm: {}.",
                          said != nullptr ? said->text() : call.error.meaning()),
              "Build it with soroban-sdk for wasm32v1-none, with an SDK that is no newer than the "
              "network's protocol."};
  try {
    const wasm::Module module = wasm::decode(code);
    const std::vector<wasm::ForbiddenUse> uses = wasm::forbidden_uses(module);
    if (uses.empty()) return cause;
    const auto exported =
        std::ranges::find(module.exports, uses[0].function, &wasm::Export::function);
    cause.message = fmt::format(
        "The host refuses this Wasm: {}, at {}.", complaint_about(uses[0].feature),
        exported != module.exports.end() ? printable(exported->name)
                                         : fmt::format("wasm_func[{}]", uses[0].function));
    cause.remedy = remedy_for(uses[0].feature);
  } catch (const Malformed&) {
    return cause;
  }
  return cause;
}

std::optional<Cause> archived_cause(const CallInput& input, const Labels& labels) {
  if (!input.chain || input.chain->result != OperationResult::entry_archived) return std::nullopt;
  std::vector<std::string> keys;
  for (const LedgerEntry& entry : input.invocation.footprint) {
    if (entry.has_expired(input.invocation.ledger.sequence))
      keys.push_back(labels.title(storage_key_of(entry.key)));
  }
  return Cause{
      .kind = CauseKind::archived,
      .message = keys.empty()
                     ? "An entry of its footprint was archived, and it did not restore it."
                     : fmt::format("It needs archived entries, and does not restore them: {}.",
                                   listed(keys, 3)),
      .remedy = "Simulate it again, which marks them to be restored, or restore them first.",
      .key = keys.empty() ? "" : keys[0]};
}

// The caller knows its own call, but not those that contracts made for it.
void add_inner_call(Cause& cause, const FailedCall& call) {
  if (call.messages.fatal.empty()) return;
  const auto inner = call_at(call.messages.fatal.front(), call.diagnostics);
  const auto& target = call.profile.target;
  if (inner && (!target || inner->contract.text() != target->contract))
    cause.details.push_back(fmt::format("It failed in {}.", call.text(*inner)));
}

// An error that a contract caught often leads it to fail with one of its own.
void add_caught_error(Cause& cause, const FailedCall& call) {
  if (call.messages.caught.empty()) return;
  const FailedCall caught = call.caught();
  const Cause earlier = first_cause(caught);
  cause.details.push_back(
      fmt::format("Before that, a call failed, and its error was caught. {}", earlier.message));
  append(cause.details, earlier.details);
  // A panic, or a contract's own error, shows no more than that some rule was not met.
  const bool has_own_remedy = earlier.kind == CauseKind::contract_error
                                  ? asset_refusal(caught).has_value()
                                  : !earlier.remedy.empty();
  if (has_own_remedy) cause.remedy = "Mend the error that was caught. " + earlier.remedy;
}

void add_log(Cause& cause, const FailedCall& call) {
  constexpr std::size_t most_lines = 3;
  const std::vector<LoggedLine>& log = call.profile.run.log;
  for (const LoggedLine& line : std::span(log).last(std::min(log.size(), most_lines)))
    cause.details.push_back(fmt::format("{} logged \"{}\".", call.name(line.contract), line.text));
  if (cause.kind == CauseKind::panic && !log.empty() && log.back().contract == cause.contract)
    cause.remedy =
        "The contract stopped itself. Change the arguments, or the state, so that what it logged "
        "last no longer holds.";
}

}  // namespace

Cause first_cause(const FailedCall& call) {
  for (const auto rule :
       {stack_cause, footprint_cause, auth_cause, absence_cause, stored_value_cause, argument_cause,
        contract_error_cause, trap_cause, upload_cause, unusable_input_cause}) {
    try {
      if (std::optional<Cause> cause = rule(call)) return std::move(*cause);
    } catch (const Malformed&) {
      continue;  // It met a value that has no XDR form, or is too deep to look into.
    }
  }
  return host_error_cause(call);
}

std::optional<Cause> find_shortage(const Invocation& call, Cost used,
                                   const std::vector<Bytes>& diagnostics) {
  const std::optional<CauseKind> kind = shortage_of(call, used, diagnostics);
  if (!kind) return std::nullopt;
  if (kind == CauseKind::host_limit) return Cause{*kind, "It met one of the host's fixed limits."};
  return Cause{*kind,
               kind == CauseKind::out_of_cpu ? "It ran out of CPU." : "It ran out of memory."};
}

std::optional<Cause> find_cause(const CallInput& input, const Recording* recording,
                                const RawProfile& profile, const Labels& labels) {
  const std::optional<HostError> error =
      recording != nullptr ? recording->outcome.error : input.chain.value().error;
  if (!error)
    return recording != nullptr ? restoration_cause(input.invocation, recording->outcome, labels)
                                : archived_cause(input, labels);
  if (error == budget_exceeded) return std::nullopt;
  FailedCall call{.input = input,
                  .profile = profile,
                  .labels = labels,
                  .diagnostics = diagnostics_of(input, recording),
                  .error = *error,
                  .was_run = recording != nullptr,
                  .failure = profile.failure};
  if (recording != nullptr) {
    LogReader log(recording->log);
    call.steps = find_failed_steps(log);
  }
  Cause cause = first_cause(call);
  const bool is_own_doing =
      cause.kind == CauseKind::contract_error || cause.kind == CauseKind::panic;
  if (is_own_doing) add_inner_call(cause, call);
  add_log(cause, call);
  if (is_own_doing) add_caught_error(cause, call);
  return cause;
}

const std::vector<Bytes>& diagnostics_of(const CallInput& input, const Recording* recording) {
  return recording != nullptr ? recording->outcome.diagnostics : input.chain.value().diagnostics;
}

}  // namespace soroprof
