// Which networks a command means, from its flags, the environment and stellar-cli's configuration.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ledger/rpc/stellar_config.h"

namespace soroprof {

// What the flags say, or what the environment says.
struct NetworkFlags {
  std::optional<std::string> name;
  std::optional<std::string> urls;  // With commas between them.
  std::optional<std::string> passphrase;
  std::optional<std::string> token;
  std::vector<std::string> headers;
};

NetworkFlags flags_in_environment();

// The network that is meant. If no flag says which that is, the user's other networks follow it;
// they get no token or header but their own. Nothing is contacted.
std::vector<Network> choose_networks(const NetworkFlags& flags, NetworkFlags environment,
                                     const StellarConfig& config);

}  // namespace soroprof
