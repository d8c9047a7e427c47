// What a reader must know before trusting a profile. Reports call these notes.
#pragma once

#include <fmt/args.h>

#include "base/lists.h"
#include "base/text.h"

namespace soroprof {

// Each kind is one of the constants below. Files keep only the text, and that is read back as
// `saved`.
struct DiagnosticKind {
  const char* sentence;
};

namespace note {
inline constexpr DiagnosticKind saved{"{}"};
inline constexpr DiagnosticKind saved_settings{"It uses {}, as saved in {}."};
inline constexpr DiagnosticKind default_prices{
    "The settings have no price for {}, so the host's defaults stand in: {}."};
inline constexpr DiagnosticKind protocol_default_prices{
    "These cost types have the host's default prices: {}."};
inline constexpr DiagnosticKind other_protocol{
    "It ran on protocol {}, {}, though the snapshot is of protocol {}. --protocol-version chooses "
    "another."};
inline constexpr DiagnosticKind snapshot_protocol{
    "It ran on protocol {}, because that is the snapshot's, and not on the default of {}. "
    "--protocol-version chooses another."};
inline constexpr DiagnosticKind snapshot_time{
    "The snapshot's time is 0, so a contract that reads the ledger's timestamp sees 1970. Older "
    "versions of stellar-cli leave it so, and --timestamp sets it."};
inline constexpr DiagnosticKind other_network{
    "It was found on {}, which is not the default network."};
inline constexpr DiagnosticKind search_ended{
    "Past state was looked for up to {} ledgers on each side, as far as the server has them. "
    "--search-ledgers takes the search further."};
inline constexpr DiagnosticKind no_check_auth{
    "The call needs the authority of {}, which has no __check_auth, so the network would refuse it "
    "too. Such a contract authorises the calls that it makes itself, and deeper ones only with "
    "authorize_as_current_contract."};
inline constexpr DiagnosticKind contract_auth_stand_in{
    "Auth {} for {}: the cost of its own __check_auth is missing, and so are the entries that it "
    "reads. A stand-in that accepts everything ran in its place."};
inline constexpr DiagnosticKind account_auth_stand_in{
    "Auth {} for {}, whose key we do not hold: the cost of checking its own signers is missing. "
    "One stand-in signature was checked in their place."};
inline constexpr DiagnosticKind unknown_ttls{
    "The TTLs of {} are unknown, because the snapshot has a placeholder or nothing for them. It "
    "was assumed that {} {} ledgers left; --assume-ttl sets that.{}"};
inline constexpr DiagnosticKind fee_differs{
    "The fee shown is not the chain's, which was {} non-refundable and {} refundable, of which {} "
    "was rent. The likely cause is other fee settings, another size of state, or a guessed TTL."};
inline constexpr DiagnosticKind stopped_before_host{
    "stellar-core stopped before the host ran, so nothing was metered: {}."};
inline constexpr DiagnosticKind signatures_lacking{
    "Sign it before you send it, since it lacks some signatures yet: {}."};
inline constexpr DiagnosticKind protocol_guessed{
    "The file does not say which protocol it ran on, and it could be {}. Protocol {} {}. "
    "--protocol-version gives another."};
inline constexpr DiagnosticKind no_ledger_around{
    "The file holds the transaction and not its ledger, which seeds the host's random numbers and "
    "sets the price of rent. --ledgers or --rpc-url supplies that."};
inline constexpr DiagnosticKind arguments{"Its arguments are ({})."};
inline constexpr DiagnosticKind declaration{
    "It declares {} instructions, {} and a resource fee of {}."};
inline constexpr DiagnosticKind fee_charged{"The chain charged it {}."};
inline constexpr DiagnosticKind log_is_cut{
    "Some events of the log break off, and are left out. The whole log may say more."};
inline constexpr DiagnosticKind chain_result{
    "The input says that the network gave it the result {}. This is a simulation on other state, "
    "and "
    "may end otherwise."};
inline constexpr DiagnosticKind entries_reply{
    "The entries came with no protocol, time or settings. It ran in the next ledger, on protocol "
    "{}{}."};
inline constexpr DiagnosticKind not_reproduced{"Even unchanged, the call was not reproduced: {}."};
inline constexpr DiagnosticKind kept_code{
    "These run the code that the trace holds, since no build here is theirs: {}."};
inline constexpr DiagnosticKind native_mock{
    "{} is a native mock that has no Wasm ({}). A stand-in gave its answers, so its real cost is "
    "missing."};
inline constexpr DiagnosticKind direct_check_auth{
    "The test calls __check_auth by itself, which no transaction can, so here it is called as {}. "
    "A signed call pays for this, and also for its auth entry and a nonce."};
inline constexpr DiagnosticKind as_accounts{
    "Auth is mocked in the test for {}. Here each is an ordinary account with one signature, and "
    "holds assets in trustlines."};
inline constexpr DiagnosticKind as_source{
    "Auth is mocked in the test for {}. Here it is the transaction's source account, and holds "
    "assets in trustlines."};
inline constexpr DiagnosticKind not_as_deployment{
    "It is priced as a call to a contract that is there already, so the rent of a new instance is "
    "missing. A deployment has another address than the test's, and there it {}."};
inline constexpr DiagnosticKind not_as_accounts{
    "It is not priced with ordinary accounts in place of the mocked addresses, because with those "
    "it {}."};
inline constexpr DiagnosticKind test_ttl_limits{
    "It ran with the test's own limits on TTLs, so its rent is not mainnet's. With mainnet's it "
    "{}."};
inline constexpr DiagnosticKind result_differs_from_test{
    "In the test the call {}, but here it {}."};

inline constexpr DiagnosticKind calls_not_shown{
    "Single calls are not shown, because running the trace again did not give its saved tree. "
    "`soroprof debug TRACE --generate-trace` saves it afresh."};
inline constexpr DiagnosticKind no_costs{
    "This trace has no costs: none of its steps has a host_state.gas_used. `soroprof debug HASH` "
    "measures the transaction."};
inline constexpr DiagnosticKind generated_traffic{
    "This traffic is generated: one run stands for all the calls like it."};
}  // namespace note

struct Diagnostic {
  const DiagnosticKind* kind = &note::saved;
  std::vector<std::string> arguments{""};

  // It is printable, whatever the arguments hold.
  [[nodiscard]] std::string text() const {
    fmt::dynamic_format_arg_store<fmt::format_context> values;
    for (const std::string& argument : arguments) values.push_back(argument);
    return printable(fmt::vformat(kind->sentence, values));
  }
  bool operator==(const Diagnostic&) const = default;
};
using Diagnostics = std::vector<Diagnostic>;

Diagnostic diagnostic(const DiagnosticKind& kind, const auto&... arguments) {
  return {&kind, {fmt::format("{}", arguments)...}};
}

inline std::vector<std::string> texts_of(const Diagnostics& all) {
  return mapped(all, &Diagnostic::text);
}

}  // namespace soroprof
