#include "workload/scenario/starting_ledger.h"

#include "base/user_folders.h"
#include "ledger/rpc/present.h"
#include "ledger/sandbox/local_ledger.h"

namespace soroprof {
namespace {

void use_stellar_names(const StellarConfig& config, LedgerView& view, Scenario& scenario) {
  const Bytes network_id = view.ledger.network_id;
  view.known_address = [config, network_id](const std::string& name) {
    const auto identity = config.identity(name);
    return identity ? identity : config.contract(name, network_id);
  };
  for (ScenarioContract& contract : scenario.contracts) {
    if (contract.id.empty() || is_contract_address(contract.id)) continue;
    const auto address = config.contract(contract.id, network_id);
    if (!address) {
      throw Error(fmt::format("'{}' is not a contract's address, nor an alias on this network",
                              contract.id),
                  "An address has 56 characters, and starts with C. `stellar contract alias ls` "
                  "lists the aliases.");
    }
    contract.id = *address;
  }
  const auto account = environment("STELLAR_ACCOUNT");
  for (ScenarioCall& call : scenario.calls) {
    if (call.source != default_source) continue;
    call.source = account ? *account : config.default_identity().value_or(default_source);
  }
}

}  // namespace

LedgerOptions options_for(const Scenario& scenario, LedgerOptions overrides) {
  if (!overrides.protocol) overrides.protocol = scenario.protocol;
  if (!overrides.settings) overrides.settings = scenario.settings;
  if (!overrides.state) overrides.state = scenario.state;
  overrides.timestamp = scenario.timestamp;
  return overrides;
}

LedgerView starting_ledger(Scenario& scenario, const Sources& sources, bool is_live) {
  LedgerOptions options = options_for(scenario, sources.ledger);
  if (options.state) options.passphrase = sources.network.named_passphrase();
  LedgerView view = is_live && !options.state ? overridden(present_view(sources.network.connect()),
                                                           {.protocol = options.protocol,
                                                            .settings = options.settings,
                                                            .risk_ledgers = options.risk_ledgers})
                                              : snapshot_view(options);
  // Otherwise a scenario would mean different things on different machines.
  if (is_live) use_stellar_names(sources.network.config(), view, scenario);
  return view;
}

}  // namespace soroprof
