#include "engine/failure/failure.h"

#include <fmt/core.h>

#include "base/lists.h"
#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/call_summary.h"
#include "engine/host/keys.h"
#include "engine/host/shortage.h"
#include "engine/wasm/features.h"

namespace soroprof {
namespace {

// The spec's JSON has its strings escaped.
std::string on_one_line(const std::string& doc) {
  return clipped(printable(trimmed(replaced(doc, "\\n", " "))), 300);
}

// "Closed (#7)", or "#7" if the spec has no name for it.
std::string error_title(const std::vector<SpecCase>& errors, HostError error) {
  std::string number = fmt::format("#{}", static_cast<std::uint32_t>(error.code));
  if (errors.empty()) return number;
  return fmt::format("{} ({})", printable(joined(mapped(errors, &SpecCase::name), " or ")), number);
}

// The cases of the contract's error types that have that error's number.
std::vector<SpecCase> errors_named(const FailedCall& call, const std::string& contract,
                                   HostError error) {
  const auto spec = call.spec_of(contract);
  std::vector<SpecCase> cases = spec ? spec->errors() : std::vector<SpecCase>();
  std::erase_if(cases, [&](const SpecCase& each) { return ErrorCode{each.number} != error.code; });
  return cases;
}

std::string who(const FailedCall& call, const std::string& contract) {
  return contract.empty() ? "A contract" : call.labels.contract(contract);
}

std::optional<Cause> contract_error_cause(const FailedCall& call) {
  if (call.error.type != ErrorType::contract) return std::nullopt;
  Cause cause{.kind = CauseKind::contract_error, .contract = call.contract()};
  const std::vector<SpecCase> errors = errors_named(call, cause.contract, call.error);
  cause.message = fmt::format("{} raised its error {}.", who(call, cause.contract),
                              error_title(errors, call.error));
  cause.remedy = "The contract refused the call on purpose. See what makes it raise that error.";
  if (errors.size() == 1) {
    cause.error_name = printable(errors[0].name);
    cause.error_doc = on_one_line(errors[0].doc);
  }
  if (!cause.error_doc.empty())
    cause.details.push_back(fmt::format("{}: {}", cause.error_name, cause.error_doc));
  if (errors.empty())
    cause.details.emplace_back(call.spec_of(cause.contract)
                                   ? "Its spec has no name for that number."
                                   : "Its code is not at hand, so the error's name is not known.");
  if (const HostMessage* said = call.messages.first())
    cause.details.push_back("The host says: " + said->text() + ".");
  return with_absent_key(std::move(cause), call);
}

std::optional<Cause> stack_cause(const FailedCall& call) {
  const std::optional<Failure>& failure = call.profile.failure;
  if (!failure || !failure->is_stack_overflow()) return std::nullopt;
  const std::string contract = call.contract();
  Cause cause{.kind = CauseKind::trap,
              .message = fmt::format("{} had a stack overflow.", who(call, contract)),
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
  const std::optional<Failure>& failure = call.profile.failure;
  const bool is_trap = failure && failure->kind == FailureKind::trap;
  const std::string contract = call.contract();
  if (is_trap ? failure->is_panic() : call.messages.saying("UnreachableCodeReached") != nullptr) {
    return with_absent_key({.kind = CauseKind::panic,
                            .message = who(call, contract) + " panicked.",
                            .contract = contract},
                           call);
  }
  if (!is_trap) return std::nullopt;
  return Cause{
      .kind = CauseKind::trap,
      .message = fmt::format("The Wasm of {} trapped: {}.", who(call, contract), failure->detail),
      .remedy = "Check the values that reach that code.",
      .contract = contract};
}

std::optional<Cause> upload_cause(const FailedCall& call) {
  const Bytes code = summarize_call(call.input.invocation.function).wasm;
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

Cause other_cause(const FailedCall& call) {
  constexpr std::pair<const char*, const char*> remedies[] = {
      {"re-entry", "A contract cannot be called while a call to it is still open."},
      {"already exists", "Deploy it with another salt, or use the contract that is there."},
      {"constructor", "Check the constructor's arguments against its spec."},
      {"reserved function",
       "Only the host may call a function whose name starts with two underscores."},
      {"threshold", "Give a threshold that is no larger than the TTL to extend to."},
      {"past max", "Extend it by no more than the network's longest TTL."}};
  Cause cause{.message = fmt::format("The host failed the call: {}.", call.error.meaning()),
              .remedy = "Check the values that the contract gives the host there.",
              .contract = call.contract()};
  if (const HostMessage* said = call.messages.first())
    cause.details.push_back("The host says: " + said->text() + ".");
  if (call.was_run && !call.has_entered_a_contract()) {
    cause.remedy = "No contract had been entered, so check the transaction itself.";
  } else if (call.was_run && !call.steps.origin) {
    cause.details.emplace_back(
        "Its contracts had returned, and the host was encoding their result, events and entries.");
    cause.remedy = "Look for a value that nests too deeply, or that has no form in XDR.";
  }
  for (const auto& [part, remedy] : remedies) {
    if (call.messages.saying(part) == nullptr) continue;
    cause.remedy = remedy;
    break;
  }
  return cause;
}

Cause first_cause(const FailedCall& call) {
  for (const auto rule : {stack_cause, footprint_cause, auth_cause, absence_cause, argument_cause,
                          contract_error_cause, trap_cause, upload_cause, unusable_input_cause}) {
    try {
      if (std::optional<Cause> cause = rule(call)) return std::move(*cause);
    } catch (const Malformed&) {
      continue;  // It met a value that has no XDR form, or is too deep to look into.
    }
  }
  return other_cause(call);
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

}  // namespace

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
  if (!error) return recording != nullptr ? std::nullopt : archived_cause(input, labels);
  if (error == budget_exceeded) return std::nullopt;
  FailedCall call{input,
                  profile,
                  labels,
                  *error,
                  host_messages(recording != nullptr ? recording->outcome.diagnostics
                                                     : input.chain->diagnostics),
                  recording != nullptr};
  if (recording != nullptr) {
    LogReader log(recording->log);
    call.steps = find_failed_steps(log);
  }
  Cause cause = first_cause(call);
  const std::optional<HostMessage>& caught = call.messages.caught;
  if (caught && (cause.kind == CauseKind::contract_error || cause.kind == CauseKind::panic)) {
    const bool is_named = caught->error.type == ErrorType::contract;
    cause.details.push_back(fmt::format(
        "Before that, a call to {} failed, and its error was caught: {}.",
        who(call, caught->contract),
        is_named ? error_title(errors_named(call, caught->contract, caught->error), caught->error)
                 : caught->text()));
  }
  return cause;
}

}  // namespace soroprof
