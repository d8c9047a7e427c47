#include "model/diagnostic.h"

#include <fmt/args.h>

#include "base/text.h"

namespace soroprof {
namespace {

const char* sentence_for(DiagnosticKind kind) {
  using enum DiagnosticKind;
  switch (kind) {
    case saved_settings: return "It uses {}, as saved in {}.";
    case default_prices:
      return "The settings have no price for {}, so the host's defaults stand in: {}.";
    case protocol_default_prices: return "These cost types have the host's default prices: {}.";
    case other_protocol:
      return "It ran on protocol {}, {}, though the snapshot is of protocol {}. --protocol-version "
             "chooses another.";
    case snapshot_protocol:
      return "It ran on protocol {}, because that is the snapshot's, and not on the default of {}. "
             "--protocol-version chooses another.";
    case snapshot_time:
      return "The snapshot's time is 0, so a contract that reads the ledger's timestamp sees 1970. "
             "Older versions of stellar-cli leave it so, and --timestamp sets it.";
    case mixed_ledgers:
      return "The entries are not all of one ledger. They were fetched from ledgers {} to {}, and "
             "{} changed meanwhile, so the call may have run on a state that never was. Run it "
             "again.";
    case other_network: return "It was found on {}, which is not the default network.";
    case search_ended:
      return "Past state was looked for up to {} ledgers on each side, as far as the server has "
             "them. --search-ledgers takes the search further.";
    case no_check_auth:
      return "The call needs the authority of {}, which has no __check_auth, so the network would "
             "refuse it too. Such a contract authorises the calls that it makes itself, and deeper "
             "ones only with authorize_as_current_contract.";
    case contract_auth_stand_in:
      return "Auth {} for {}: the cost of its own __check_auth is missing, and so are the entries "
             "that it reads. A stand-in that accepts everything ran in its place.";
    case account_auth_stand_in:
      return "Auth {} for {}, whose key we do not hold: the cost of checking its own signers is "
             "missing. One stand-in signature was checked in their place.";
    case unknown_ttls:
      return "The TTLs of {} are unknown, because the snapshot has a placeholder or nothing for "
             "them. It was assumed that {} {} ledgers left; --assume-ttl sets that.{}";
    case fee_differs:
      return "The fee shown is not the chain's, which was {} non-refundable and {} refundable, of "
             "which {} was rent. The likely cause is other fee settings, another size of state, or "
             "a guessed TTL.";
    case stopped_before_host:
      return "stellar-core stopped before the host ran, so nothing was metered: {}.";
    case not_reproduced: return "Even unchanged, the call was not reproduced: {}.";
    case kept_code:
      return "These run the code that the trace holds, since no build here is theirs: {}.";
    case native_mock:
      return "{} is a native mock that has no Wasm ({}). A stand-in gave its answers, so its real "
             "cost is missing.";
    case ambiguous_build:
      return "{} was taken to be {}, though {} also has {}. soroprof::built_from says which it is.";
    case result_differs_from_test: return "In the test the call {}, but here it {}.";
    case events_differ_from_test: return "The call publishes other events here than in the test.";
    case several_calls:
      return "Its closure makes several calls. The last is profiled, on the ledger as it was "
             "before the first.";
    case calls_not_shown:
      return "Single calls are not shown, because running the trace again did not give its saved "
             "tree. `soroprof debug TRACE --generate-trace` saves it afresh.";
    case no_costs:
      return "This trace has no costs: none of its steps has a host_state.gas_used. `soroprof "
             "debug HASH` measures the transaction.";
    case generated_traffic:
      return "This traffic is generated: one run stands for all the calls like it.";
    case saved: break;
  }
  return "{}";
}

}  // namespace

std::string Diagnostic::text() const {
  fmt::dynamic_format_arg_store<fmt::format_context> values;
  for (const std::string& argument : arguments) values.push_back(argument);
  return printable(fmt::vformat(sentence_for(kind), values));
}

std::vector<std::string> texts_of(const Diagnostics& diagnostics) {
  std::vector<std::string> texts;
  for (const Diagnostic& each : diagnostics) texts.push_back(each.text());
  return texts;
}

Diagnostics saved_diagnostics(const std::vector<std::string>& texts) {
  Diagnostics saved;
  for (const std::string& text : texts) saved.push_back(diagnostic(DiagnosticKind::saved, text));
  return saved;
}

}  // namespace soroprof
