// Whose authorisation a call lacked, for what, and how that differs from what was signed.
#include <fmt/core.h>

#include "base/lists.h"
#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// Every call that the auth entries of that address allow.
std::vector<xdr::Function> signed_by(const std::string& address, const Invocation& invocation) {
  std::vector<xdr::Function> functions;
  for (const Bytes& bytes : invocation.auth) {
    const auto entry = xdr::decode<xdr::AuthEntry>(bytes);
    if (address == (entry.signer.empty() ? account_text(invocation.source) : entry.signer.text()))
      append(functions, entry.root.functions());
  }
  return functions;
}

std::string call_text(const xdr::Function& function, const Labels& labels) {
  if (function.type != xdr::FunctionType::invoke) return "a deployment";
  return fmt::format("{}::{}({})", labels.contract(function.contract.text()),
                     escaped_text(function.name),
                     clipped(describe_values(function.arguments), 200));
}

// Two values can read alike and still differ in their type, or in a part that is cut.
std::string argument_difference(const std::vector<Value>& wanted, const std::vector<Value>& given) {
  if (wanted.size() != given.size())
    return fmt::format("that has {}, and the call {}",
                       counted(given.size(), "argument", "arguments"), wanted.size());
  const auto [ours, theirs] = std::mismatch(wanted.begin(), wanted.end(), given.begin());
  const bool read_alike = describe_value(*ours) == describe_value(*theirs);
  const auto text = [&](const Value& value) {
    return clipped(whole_value(value, read_alike), 120);
  };
  return fmt::format("argument {} was signed as {}, and is now {}", ours - wanted.begin() + 1,
                     text(*theirs), text(*ours));
}

std::string difference_from_signed(const xdr::Function& wanted,
                                   const std::vector<xdr::Function>& functions,
                                   const Labels& labels) {
  if (std::ranges::count(functions, wanted) > 0)
    return "It signed that very call, but at another place in its tree of calls, or fewer times "
           "than it is made.";
  for (const xdr::Function& function : functions) {
    if (function.contract == wanted.contract && function.name == wanted.name)
      return fmt::format("It signed {}: {}.", call_text(function, labels),
                         argument_difference(wanted.arguments, function.arguments));
  }
  const auto text = [&](const xdr::Function& function) { return call_text(function, labels); };
  return fmt::format("It signed only {}.", listed(mapped(functions, text), 3));
}

// Explains an auth entry that was there but was rejected. Returns false if the host's messages show
// no such rejection.
bool explain_rejection(Cause& cause, const FailedCall& call) {
  const HostMessages& messages = call.messages;
  const auto ledger = [](const HostMessage& message) {
    return message.values.empty() ? "?" : describe_value(message.values.back());
  };
  if (const HostMessage* expired = messages.saying("signature has expired")) {
    cause.details.push_back(
        fmt::format("Its signature was valid until ledger {}, and this is ledger {}.",
                    ledger(*expired), call.input.invocation.ledger.sequence));
    cause.remedy = "Sign it again, with a later expiration ledger.";
  } else if (messages.saying("expiration is too late") != nullptr) {
    cause.details.emplace_back("Its signature is to live longer than the network allows.");
    cause.remedy = "Sign it again, with an earlier expiration ledger.";
  } else if (messages.saying("nonce already exists") != nullptr) {
    cause.details.emplace_back("Its nonce has been used, so this signature has been sent before.");
    cause.remedy = "Simulate and sign it again, which gives it a new nonce.";
  } else if (messages.saying("failed account authentication") != nullptr) {
    const HostMessage& first =
        messages.first() != nullptr ? *messages.first() : messages.fatal.front();
    const bool is_contract = cause.address.starts_with('C');
    cause.details.push_back(fmt::format(
        "{}: {}.", is_contract ? "Its __check_auth refused" : "Its signatures were refused",
        first.text()));
    cause.remedy =
        "Sign the entry with keys that the account accepts, for this network, and change nothing "
        "in it afterwards.";
  } else {
    return false;
  }
  return true;
}

// A contract authorises its own direct calls, and no deeper ones unless it says so.
bool explain_own_call(Cause& cause, const FailedStep& refusal, const Labels& labels) {
  const auto caller = std::ranges::find_if(refusal.frames, [&](const OpenFrame& frame) {
    return !frame.contract.empty() && xdr::address_in(frame.contract) == cause.address;
  });
  if (caller == refusal.frames.end() || &*caller == &refusal.frames.back()) return false;
  const std::string name = labels.contract(cause.address);
  cause.details.push_back(
      caller->authorizes
          ? fmt::format("{} called authorize_as_current_contract, but not for just that call.",
                        name)
          : fmt::format("{} did not call authorize_as_current_contract, and it makes that call "
                        "only through another contract.",
                        name));
  cause.remedy = fmt::format(
      "In {}::{}, call env.authorize_as_current_contract with that contract, function and "
      "arguments, just before the call that leads there.",
      name, printable(caller->function));
  return true;
}

}  // namespace

std::optional<Cause> auth_cause(const FailedCall& call) {
  if (call.error.type != ErrorType::auth) return std::nullopt;
  Cause cause{
      .kind = CauseKind::auth,
      .remedy =
          "Simulate it again, and have that address sign the entries that the simulation returns.",
      .contract = call.contract()};
  for (const HostMessage& message : call.messages.fatal) {
    const bool names_it = message.error.type == ErrorType::auth && !message.only_passes_it_on() &&
                          !message.values.empty() && message.values[0].is(ValueKind::address);
    if (names_it) cause.address = message.values[0].address().text();
  }
  if (cause.address.empty()) return std::nullopt;
  const std::string name = call.labels.contract(cause.address);
  const std::vector<xdr::Function> functions = signed_by(cause.address, call.input.invocation);
  const auto values =
      call.steps.refusal ? std::make_unique<CallValues>(call.input.invocation) : nullptr;
  const xdr::Function wanted =
      values ? refused_function(values->steps.refusal.value(), values->log) : xdr::Function();
  const std::string callee = cause.contract.empty()
                                 ? "this transaction"
                                 : "a call to " + call.labels.contract(cause.contract);
  const std::string subject = values ? call_text(wanted, call.labels) : callee;
  cause.message = fmt::format("The authorisation of {} for {} was refused.", name, subject);
  if (values) cause.contract = wanted.contract.text();
  if (explain_rejection(cause, call)) return cause;
  cause.message = fmt::format("{} has not authorised {}.", name, subject);
  if (!functions.empty()) {
    if (values) cause.details.push_back(difference_from_signed(wanted, functions, call.labels));
  } else if (!values || !explain_own_call(cause, *values->steps.refusal, call.labels)) {
    cause.details.push_back(
        fmt::format("The transaction has no authorisation entry for {}.", name));
  }
  return cause;
}

}  // namespace soroprof
