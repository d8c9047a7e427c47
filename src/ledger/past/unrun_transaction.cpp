#include "ledger/past/unrun_transaction.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "engine/billing/usage.h"
#include "engine/failure/failure.h"
#include "engine/host/call_summary.h"
#include "engine/host/diagnostics.h"
#include "engine/profiler/naming.h"
#include "ledger/view/asset_contracts.h"
#include "ledger/view/networks.h"
#include "stellar/describe.h"

namespace soroprof {
namespace {

// The transaction's own call is the first that its diagnostics announce.
Bytes function_in(const std::vector<Bytes>& diagnostics) {
  for (const Bytes& event : diagnostics) {
    if (const auto call = call_in(event)) return xdr::encode(*call);
  }
  return "";
}

void add_code_of(const std::string& contract, const LedgerView* view, Invocation& invocation) {
  const auto add = [&](const Bytes& key) -> Bytes {
    std::erase_if(invocation.footprint, [&](const LedgerEntry& it) { return it.key == key; });
    return invocation.footprint.emplace_back(view != nullptr ? view->find(key) : LedgerEntry{key})
        .entry;
  };
  const Bytes hash = executable_of(xdr::instance_key(contract), add).wasm_hash;
  if (!hash.empty()) add(xdr::code_key(hash));
}

// It has no settings and few entries, so it can be asked about but cannot be run.
CallInput input_of(const HeldTransaction& held, const std::optional<Envelope>& envelope,
                   const LedgerView* view) {
  CallInput input{.invocation = {.function = function_in(held.parts.diagnostics)},
                  .chain = ChainRecord{.error = held.error, .diagnostics = held.parts.diagnostics}};
  Invocation& invocation = input.invocation;
  if (envelope) {
    invocation.function = envelope->function;
    for (const Bytes& key : envelope->keys()) invocation.footprint.push_back({key});
  }
  HostMessages messages = host_messages(held.parts.diagnostics);
  if (!held.error && !messages.fatal.empty()) input.chain->error = messages.fatal.back().error;
  append(messages.fatal, messages.caught);
  std::set<std::string> contracts;
  for (const HostMessage& message : messages.fatal) contracts.insert(message.contract);
  contracts.erase("");
  for (const std::string& contract : contracts) add_code_of(contract, view, invocation);
  // An asset's contract has another address on each network, so these names cannot be mistaken.
  for (const KnownNetwork& known : known_networks) {
    invocation.ledger.network_id = sha256(known.passphrase);
    input.names.merge(asset_names(invocation));
  }
  invocation.ledger.network_id = view != nullptr ? view->ledger.network_id : "";
  input.names = names_for(input);
  return input;
}

void add_outcome(RunInfo& run, ChainRecord& chain, const Bytes& result) {
  if (!result.empty()) {
    const TransactionResult decoded = decode_result(result);
    chain.result = decoded.operation;
    if (decoded.is_refusal()) {
      run.status = Status::failed;
      run.result = decoded.code;
      run.failure_cause = refusal_cause(decoded.code, chain.diagnostics);
      return;
    }
    run.notes.push_back(
        diagnostic(note::fee_charged, stroops_text(non_negative(decoded.fee_charged))));
  }
  if (chain.succeeded()) {
    run.status = Status::success;
  } else if (chain.error || !result.empty()) {
    run.status = chain.error == budget_exceeded ? Status::over_budget : Status::failed;
    run.result = chain.failure();
  }
}

std::string what_more_would_give(const HeldTransaction& held, bool has_view) {
  if (!held.parts.envelope.empty())
    return fmt::format(
        "it was not run, because {} has no ledger entries. A server, from --network or --rpc-url, "
        "finds it on its chain or else simulates it, and --state FILE simulates it on a snapshot",
        held.name);
  return fmt::format(
      "it was not run, because {} has no envelope. With that, `soroprof simulate` gives the line "
      "and the costs{}",
      held.name,
      has_view || !held.error ? "" : ", and --network or --state gives the names of errors");
}

}  // namespace

ProfiledCall describe_unrun(const HeldTransaction& held, const LedgerView* view) {
  const std::optional<std::string> passphrase = held.known_passphrase();
  const auto envelope =
      held.parts.envelope.empty()
          ? std::nullopt
          : std::optional(decode_envelope(held.parts.envelope, sha256(passphrase.value_or(""))));
  CallInput input = input_of(held, envelope, view);
  RawProfile profile;
  profile.names = input.names;
  RunInfo& run = profile.run;
  run = {.transaction =
             to_hex(held.hash.empty() && passphrase && envelope ? envelope->hash : held.hash),
         .call = "not known",
         .network = passphrase ? network_name(*passphrase) : "not known",
         .ledger = held.header.sequence,
         .close_time = held.header.close_time,
         .status = Status::unknown,
         .fidelity = Fidelity::incomplete,
         .cause = printable(what_more_would_give(held, view != nullptr)),
         .log = logged_lines(held.parts.diagnostics)};
  if (const Bytes& function = input.invocation.function; !function.empty()) {
    profile.target = summarize_call(function);
    run.call =
        profile.target->text(Labels{contract_labels(profile)}.contract(profile.target->contract));
    if (profile.target->kind == HostFunctionKind::invoke_contract)
      run.notes.push_back(diagnostic(
          note::arguments, describe_values(xdr::decode<xdr::Function>(function).arguments)));
  }
  if (envelope && envelope->has_resources)
    run.notes.push_back(diagnostic(note::declaration, grouped(envelope->declared.instructions),
                                   counted(envelope->keys().size(), "key", "keys"),
                                   stroops_text(non_negative(envelope->declared.resource_fee))));
  if (held.is_cut) run.notes.push_back(diagnostic(note::log_is_cut));
  add_outcome(run, *input.chain, held.parts.result);
  if (run.status == Status::failed && !run.failure_cause)
    run.failure_cause = find_cause(input, nullptr, profile, {contract_labels(profile)});
  return {std::nullopt, std::move(profile)};
}

}  // namespace soroprof
