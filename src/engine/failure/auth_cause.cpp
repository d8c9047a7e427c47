// Whose authorisation a call lacked, for what, and how that differs from what was signed.
#include <fmt/core.h>

#include "base/text.h"
#include "engine/failure/failed_call.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// Each kind of credentials but the source account's has an address somewhere in it.
std::string signer_in(const Json& credentials) {
  if (!credentials.is_object()) return "";
  if (const Json& address = optional_field(credentials, "address"); address.is_string())
    return string_of(address);
  return signer_in(credentials.front());
}

void add_functions(std::vector<Json>& functions, const Json& invocation) {
  functions.push_back(field(invocation, "function"));
  for (const Json& below : field(invocation, "sub_invocations")) add_functions(functions, below);
}

// Every SorobanAuthorizedFunction in that address's entries.
std::vector<Json> signed_by(const std::string& address, const Invocation& invocation) {
  std::vector<Json> functions;
  for (const Bytes& bytes : invocation.auth) {
    const Json entry = xdr::to_json("SorobanAuthorizationEntry", bytes);
    const std::string signer = signer_in(field(entry, "credentials"));
    if (address ==
        (signer.empty() ? string_of(xdr::to_json("AccountId", invocation.source)) : signer))
      add_functions(functions, field(entry, "root_invocation"));
  }
  return functions;
}

std::string call_text(const Json& function, const Labels& labels) {
  if (!function.contains("contract_fn")) return "a deployment";
  const Json& call = function.front();
  return fmt::format("{}::{}({})", labels.contract(string_of(field(call, "contract_address"))),
                     printable(string_of(field(call, "function_name"))),
                     clipped(joined(mapped(field(call, "args"), describe_json_value), ", "), 200));
}

// Two values can read alike and still differ in their type, or in a part that is cut.
std::string argument_difference(const Json& wanted, const Json& given) {
  if (wanted.size() != given.size())
    return fmt::format("that has {}, and the call {}",
                       counted(given.size(), "argument", "arguments"), wanted.size());
  const auto [ours, theirs] = std::mismatch(wanted.begin(), wanted.end(), given.begin());
  const bool read_alike = describe_json_value(*ours) == describe_json_value(*theirs);
  const auto text = [&](const Json& value) {
    return clipped(printable(whole_value(value, read_alike)), 120);
  };
  return fmt::format("argument {} was signed as {}, and is now {}", ours - wanted.begin() + 1,
                     text(*theirs), text(*ours));
}

std::string difference_from_signed(const Json& wanted, const std::vector<Json>& functions,
                                   const Labels& labels) {
  if (std::ranges::count(functions, wanted) > 0)
    return "It signed that very call, but at another place in its tree of calls, or fewer times "
           "than it is made.";
  for (const Json& function : functions) {
    const auto same = [&](const char* name) {
      return optional_field(function.front(), name) == field(wanted.front(), name);
    };
    if (same("contract_address") && same("function_name"))
      return fmt::format(
          "It signed {}: {}.", call_text(function, labels),
          argument_difference(field(wanted.front(), "args"), field(function.front(), "args")));
  }
  return fmt::format(
      "It signed only {}.",
      listed(mapped(functions, [&](const Json& function) { return call_text(function, labels); }),
             3));
}

// The entry was there, and the host would not take it.
bool explain_rejection(Cause& cause, const FailedCall& call) {
  const HostMessages& messages = call.messages;
  const auto ledger = [](const HostMessage& message) {
    return message.values.empty() ? "?" : describe_json_value(message.values.back());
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
                          !message.values.empty() && message.values[0].contains("address");
    if (names_it) cause.address = string_of(message.values[0]["address"]);
  }
  if (cause.address.empty()) return std::nullopt;
  const std::string name = call.labels.contract(cause.address);
  const std::vector<Json> functions = signed_by(cause.address, call.input.invocation);
  const auto values =
      call.steps.refusal ? std::make_unique<CallValues>(call.input.invocation) : nullptr;
  const Json wanted =
      values ? refused_function(values->steps.refusal.value(), values->log) : Json();
  const std::string callee = cause.contract.empty()
                                 ? "this transaction"
                                 : "a call to " + call.labels.contract(cause.contract);
  const std::string subject = values ? call_text(wanted, call.labels) : callee;
  cause.message = fmt::format("The authorisation of {} for {} was refused.", name, subject);
  if (values) cause.contract = string_of(field(wanted.front(), "contract_address"));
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
