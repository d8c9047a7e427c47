#include "ledger/rpc/network_choice.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "ledger/view/networks.h"

namespace soroprof {
namespace {

template <typename Value>
std::optional<Value> either(const std::optional<Value>& first, const std::optional<Value>& second) {
  return first ? first : second;
}

Network with_passphrase(const std::string& passphrase, const StellarConfig& config) {
  for (const std::string& name : config.network_names()) {
    if (Network network = config.network(name); network.passphrase == passphrase) return network;
  }
  const std::string name = network_name(passphrase);
  Network network = name == passphrase ? Network{} : config.network(name);
  return network.passphrase == passphrase ? network : Network{.passphrase = passphrase};
}

Error no_url(const Network& network) {
  const std::string name = network.name.empty() ? "NAME" : network.name;
  return {network.name.empty()
              ? fmt::format("no RPC server is known for the network '{}'", network.passphrase)
              : fmt::format("{} has no default RPC server", name),
          fmt::format("Give a provider's address with --rpc-url or STELLAR_RPC_URL, or save it:\n"
                      "stellar network add {} --rpc-url URL --network-passphrase '{}'\n"
                      "Providers are listed at "
                      "https://developers.stellar.org/docs/data/apis/rpc/providers",
                      name, network.passphrase)};
}

Network network_meant(const NetworkFlags& wishes, const StellarConfig& config) {
  Network network;
  if (wishes.name) {
    network = config.network(*wishes.name);
  } else if (!wishes.urls) {
    network = wishes.passphrase
                  ? with_passphrase(*wishes.passphrase, config)
                  : config.network(config.default_network().value_or(std::string(testnet.name)));
  }
  if (wishes.passphrase && network.passphrase != *wishes.passphrase) {
    if (wishes.urls) network.name.clear();
    network.passphrase = *wishes.passphrase;
  }
  // Headers that were saved for one server must not be sent to another.
  if (wishes.urls) network = {network.name, network.passphrase, items_in(*wishes.urls, ',')};
  if (wishes.urls && network.urls.empty()) {
    throw Error("the RPC URL is empty", "A URL starts with https:// or http://.");
  }
  if (network.urls.empty()) throw no_url(network);
  append(network.headers, wishes.headers);
  if (wishes.token) {
    network.headers.push_back(fmt::format("Authorization: Bearer {}", trimmed(*wishes.token)));
  }
  return network;
}

}  // namespace

NetworkFlags flags_in_environment() {
  return {environment("STELLAR_NETWORK"), environment("STELLAR_RPC_URL"),
          environment("STELLAR_NETWORK_PASSPHRASE"), environment("ERST_RPC_TOKEN"),
          items_in(environment("STELLAR_RPC_HEADERS").value_or(""), '\n')};
}

std::vector<Network> choose_networks(const NetworkFlags& flags, NetworkFlags environment,
                                     const StellarConfig& config) {
  // The environment is ignored if it describes another network than the flags do.
  const auto wanted =
      flags.name && !flags.passphrase ? config.network(*flags.name).passphrase : flags.passphrase;
  if (wanted && environment.passphrase && environment.passphrase != wanted) environment = {};
  if (flags.urls || flags.passphrase || environment.urls) environment.name.reset();
  const NetworkFlags wishes{
      either(flags.name, environment.name), either(flags.urls, environment.urls),
      either(flags.passphrase, environment.passphrase), either(flags.token, environment.token),
      flags.headers.empty() ? environment.headers : flags.headers};
  std::vector<Network> networks{network_meant(wishes, config)};
  if (flags.name || flags.passphrase || wishes.urls) return networks;
  for (const std::string& name : config.network_names()) {
    try {
      Network other = config.network(name);
      if (name != networks[0].name && !other.urls.empty()) networks.push_back(std::move(other));
    } catch (const Error&) {
      continue;  // A broken file is reported when its network is asked for.
    }
  }
  return networks;
}

}  // namespace soroprof
