// The options that say which live network is meant, and how it is asked.
#pragma once

#include <memory>
#include <vector>

#include "cli/command.h"
#include "state/rpc/live_network.h"
#include "state/rpc/stellar_config.h"

namespace soroprof {

// --network, --network-passphrase and --config-dir, which need no server.
Options network_name_options();
Options server_options();
// For a command that looks for past state.
Options search_options();

StellarConfig chosen_config(const Arguments& arguments);
// Whether a flag names a network or a server.
bool names_a_network(const Arguments& arguments);
// The one that is meant, and then any others on which to look for a transaction.
std::vector<Network> chosen_networks(const Arguments& arguments);
FetchOptions chosen_fetching(const Arguments& arguments);
std::shared_ptr<LiveNetwork> chosen_network(const Arguments& arguments);

}  // namespace soroprof
