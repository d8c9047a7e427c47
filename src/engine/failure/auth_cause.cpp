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
                                   const FailedCall& call) {
  if (std::ranges::count(functions, wanted) > 0)
    return "It signed that very call, but at another place in its tree of calls, or fewer times "
           "than it is made.";
  for (const xdr::Function& function : functions) {
    if (function.contract == wanted.contract && function.name == wanted.name)
      return fmt::format("It signed {}: {}.", call.text(function),
                         argument_difference(wanted.arguments, function.arguments));
  }
  const auto text = [&](const xdr::Function& function) { return call.text(function); };
  return fmt::format("It signed only {}.", listed(mapped(functions, text), 3));
}

constexpr const char* failed_check = "failed account authentication";

// A wallet can refuse for any reason of its own, and signing again then does not help.
void explain_failed_check(Cause& cause, const FailedCall& call, const HostMessage& refusal) {
  const bool is_wallet = is_contract_address(cause.address);
  const std::vector<HostMessage> inner(call.messages.fatal.data(), &refusal);
  if (is_wallet && !inner.empty() && inner[0].error.type != ErrorType::crypto) {
    Cause own = first_cause(call.within(inner));
    own.kind = CauseKind::auth;
    own.address = cause.address;
    own.message.insert(own.message.size() - 1,
                       ", within the __check_auth of " + call.name(cause.address));
    own.details.push_back(cause.message);
    if (own.remedy.empty())
      own.remedy = "Sign it in the form that the wallet takes, for a call that its rules allow.";
    cause = std::move(own);
    return;
  }
  cause.details.push_back(
      fmt::format("{}: {}.", is_wallet ? "Its __check_auth refused" : "Its signatures were refused",
                  (inner.empty() ? refusal : inner[0]).text()));
  cause.remedy =
      "Sign the entry with keys that the account accepts, for this network, and change nothing in "
      "it afterwards.";
}

// Explains an auth entry that was there but was rejected. Returns false if the host's message shows
// no such rejection.
bool explain_rejection(Cause& cause, const FailedCall& call, const HostMessage& refusal) {
  if (refusal.says("signature has expired")) {
    // The message has the address, the ledger's number and the signature's last ledger.
    cause.details.push_back(
        fmt::format("Its signature was valid until ledger {}, and this is ledger {}.",
                    describe_value(refusal.values.back()),
                    describe_value(refusal.values[refusal.values.size() / 2])));
    cause.remedy = "Sign it again, with a later expiration ledger.";
  } else if (refusal.says("expiration is too late")) {
    cause.details.emplace_back("Its signature is to live longer than the network allows.");
    cause.remedy = "Sign it again, with an earlier expiration ledger.";
  } else if (refusal.says("nonce already exists")) {
    cause.details.emplace_back("Its nonce has been used, so this signature has been sent before.");
    cause.remedy = "Simulate and sign it again, which gives it a new nonce.";
  } else if (refusal.says(failed_check)) {
    explain_failed_check(cause, call, refusal);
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

bool names_signer(const HostMessage& message) {
  return message.error.type == ErrorType::auth && !message.only_passes_it_on() &&
         !message.values.empty() && message.values[0].is(ValueKind::address);
}

// A simulation grants a wallet's own entry without running its check, and so misses these.
void explain_demand_of_wallet(Cause& cause, const FailedCall& call, const HostMessage& refusal) {
  for (const HostMessage& message : call.messages.fatal) {
    if (message.position <= refusal.position || !names_signer(message) ||
        !message.says(failed_check))
      continue;
    cause.details.push_back(fmt::format("The __check_auth of {} asks for it.",
                                        call.name(message.values[0].address().text())));
    cause.remedy = fmt::format(
        "Add an authorisation entry of {} for that call, and have it signed. A server's simulation "
        "does not return that entry, since it does not run __check_auth.",
        cause.address);
    return;
  }
}

}  // namespace

std::optional<Cause> auth_cause(const FailedCall& call) {
  // The first is the innermost, where one wallet's check asks for another's authority.
  const auto refusal = std::ranges::find_if(call.messages.fatal, names_signer);
  if (call.error.type != ErrorType::auth || refusal == call.messages.fatal.end())
    return std::nullopt;
  Cause cause{
      .kind = CauseKind::auth,
      .remedy =
          "Simulate it again, and have that address sign the entries that the simulation returns.",
      .contract = refusal->contract,
      .address = refusal->values[0].address().text()};
  const FailedStep* demand = call.steps.refusal ? &call.values().steps.refusal.value() : nullptr;
  if (demand != nullptr && call.values().value(demand->arguments.at(0)) != refusal->values[0])
    demand = nullptr;
  const auto wanted = demand != nullptr ? refused_function(*demand, call.values().log)
                                        : call_at(*refusal, call.diagnostics);
  const std::string name = call.name(cause.address);
  const std::string callee =
      cause.contract.empty() ? "this transaction" : "a call to " + call.name(cause.contract);
  const std::string subject = wanted ? call.text(*wanted) : callee;
  cause.message = fmt::format("The authorisation of {} for {} was refused.", name, subject);
  if (explain_rejection(cause, call, *refusal)) return cause;
  cause.message = fmt::format("{} has not authorised {}.", name, subject);
  const std::vector<xdr::Function> functions = signed_by(cause.address, call.input.invocation);
  // Diagnostics alone do not show the transaction's entries.
  const bool knows_entries = !call.input.invocation.source.empty();
  if (!functions.empty()) {
    if (demand != nullptr)
      cause.details.push_back(difference_from_signed(*wanted, functions, call));
  } else if (demand != nullptr && explain_own_call(cause, *demand, call.labels)) {
    return cause;
  } else if (knows_entries) {
    cause.details.push_back(
        fmt::format("The transaction has no authorisation entry for {}.", name));
  }
  explain_demand_of_wallet(cause, call, *refusal);
  return cause;
}

}  // namespace soroprof
