#include "cli/run_world.h"

#include <fmt/format.h>

#include "cli/local_options.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "features/scenario/live_world.h"
#include "features/scenario/runner.h"
#include "state/ledger/saved_state.h"
#include "state/rpc/present.h"
#include "state/sandbox/local_ledger.h"

namespace soroprof {
namespace {

void use_stellar_names(const StellarConfig& config, World& world, Scenario& scenario) {
  const Bytes network_id = world.ledger.network_id;
  world.known_address = [config, network_id](const std::string& name) {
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

Options live_options() {
  return network_name_options() + server_options() +
         Options{{"--save-state", "FILE", "Save the entries that were fetched, for --state"}};
}

RunWorld::RunWorld(const Arguments& arguments, Scenario& scenario)
    : state_file_(arguments.text("--save-state")) {
  WorldOptions options = chosen_world(arguments);
  const bool has_state = options.state || scenario.state;
  if (!has_state && (names_a_network(arguments) || arguments.has("--id"))) {
    if (!options.protocol) options.protocol = scenario.protocol;
    if (!options.settings) options.settings = scenario.settings;
    live_ = present_moment(chosen_network(arguments));
    world_ = world_at(*live_, options, fetched_);
  } else if (state_file_) {
    throw Error("--save-state saves what is fetched from a network, and this run uses none",
                "Give --network or --rpc-url, and no --state.");
  } else {
    world_ = world_for(scenario, options);
  }
  // Otherwise a scenario would mean different things on different machines.
  if (names_a_network(arguments) || arguments.has("--id")) {
    use_stellar_names(chosen_config(arguments), world_, scenario);
  }
}

void RunWorld::save_state() const {
  if (!state_file_) return;
  soroprof::save_state(*state_file_, live_.value(), *fetched_);
  tell("Saved the state: " + state_file_->string());
}

}  // namespace soroprof
