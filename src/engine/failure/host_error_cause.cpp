// An error of a host function's, with the values that the contract gave it.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "engine/host/host_info.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// By the host's words.
constexpr std::pair<const char*, const char*> remedies_by_words[] = {
    {"re-entry",
     "A contract cannot be called while a call to it is still open. Have it pass what the callee "
     "needs as arguments."},
    {"already exists", "Deploy it with another salt, or use the contract that is there."},
    {"constructor", "Give the constructor the arguments in its spec, and have it return nothing."},
    {"reserved function",
     "Only the host may call a function whose name starts with two underscores."},
    {"threshold", "Give a threshold that is no larger than the TTL to extend to."},
    {"past max", "Extend it by no more than the network's longest TTL."},
    {"non-existent contract function",
     "Call a function that the contract has. `stellar contract info interface` lists them."},
    {"verification",
     "Sign exactly the bytes that the contract verifies, with the key that it verifies them "
     "with."}};

const char* remedy_for(const FailedCall& call) {
  for (const auto& [words, remedy] : remedies_by_words) {
    if (call.messages.saying(words) != nullptr) return remedy;
  }
  if (call.was_run && !call.has_entered_a_contract())
    return "No contract had been entered, so build the transaction again from the contract's spec.";
  if (call.error.type == ErrorType::crypto)
    return "Give each key, signature and point in the length and the encoding that the host takes.";
  switch (call.error.code) {
    case ErrorCode::arith_domain:
      return "Keep the result within its type and the divisor above zero, or use a wider type.";
    case ErrorCode::index_bounds:
      return "Compare the index with the length first, or use `get`, which gives None past the "
             "end.";
    case ErrorCode::missing_value:
      return "Have the contract ask whether it is there before it takes it, or supply it first.";
    case ErrorCode::existing_value: return "Use the one that is there, or give a new key.";
    case ErrorCode::exceeded_limit: return "Split the work, or make the value smaller or flatter.";
    case ErrorCode::internal_error:
      return "That is the host's fault. Report it to the makers of soroban-env-host.";
    case ErrorCode::unexpected_type:
    case ErrorCode::unexpected_size:
      return "Have both sides use one type. If another contract gave the value, build this one "
             "against the interface that is deployed.";
    default:
      return "The host never allows that, so have the contract refuse or avoid such a value before "
             "it gets there.";
  }
}

// "vec_get([1, 2], 5)". A parameter that is no value, such as a kind of storage, is left out.
std::string failed_host_call(const FailedCall& call) {
  const CallValues& values = call.values();
  const OpenFrame& frame = values.frame();
  const HostFunction* function =
      host_info(call.input.invocation.ledger.protocol).named(frame.last_call);
  std::vector<std::string> arguments;
  for (std::size_t i = 0; function != nullptr && i < frame.last_arguments.size(); ++i) {
    if (!function->parameters.at(i).tagged) continue;
    const ByteView value = values.log.value(frame.last_arguments[i]);
    arguments.push_back(value.empty() ? describe_word(frame.last_arguments[i])
                                      : describe_value(value));
  }
  return fmt::format("{}({})", frame.last_call, joined(arguments, ", "));
}

Cause account_as_contract(const FailedCall& call, Cause cause) {
  const OpenFrame* frame = call.frame();
  const auto callee = frame != nullptr && !frame->last_arguments.empty()
                          ? call.values().value(frame->last_arguments[0])
                          : std::nullopt;
  if (callee && callee->is(ValueKind::address)) cause.address = callee->address().text();
  cause.message = fmt::format(
      "{} used {} as a contract.", cause.contract.empty() ? "It" : call.name(cause.contract),
      cause.address.empty() ? "an account" : "the account " + call.name(cause.address));
  cause.remedy = fmt::format("Give it a contract's address, which starts with C, in place of {}.",
                             cause.address.empty() ? "the account's" : cause.address);
  if (frame != nullptr && frame->last_call == "try_call")
    cause.details.emplace_back(
        "A `try_` call does not catch this, since the host refuses the address before it calls.");
  return cause;
}

}  // namespace

Cause host_error_cause(const FailedCall& call) {
  Cause cause{.message = fmt::format("The host failed the call: {}.", call.error.meaning()),
              .remedy = remedy_for(call),
              .contract = call.contract()};
  if (call.messages.saying("not a contract address") != nullptr)
    return account_as_contract(call, std::move(cause));
  if (const HostMessage* said = call.messages.first())
    cause.details.push_back("The host says: " + said->text() + ".");
  if (call.frame() != nullptr && call.frame()->open_calls > 0) {
    cause.details.push_back(
        fmt::format("{} had called {}.", call.name(cause.contract), failed_host_call(call)));
  } else if (call.was_run && call.has_entered_a_contract() && !call.steps.origin) {
    cause.details.emplace_back(
        "Its contracts had returned, and the host was encoding their result, events and entries.");
    cause.remedy = "Look for a value that nests too deeply, or that has no form in XDR.";
  }
  return cause;
}

}  // namespace soroprof
