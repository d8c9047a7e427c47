// The public networks, by the names that stellar-cli gives them.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace soroprof {

struct KnownNetwork {
  std::string_view name;
  std::string_view passphrase;
  std::string_view rpc_url;  // Mainnet has none.
};

inline constexpr KnownNetwork mainnet{"mainnet", "Public Global Stellar Network ; September 2015",
                                      ""};
inline constexpr KnownNetwork testnet{"testnet", "Test SDF Network ; September 2015",
                                      "https://soroban-testnet.stellar.org"};
inline constexpr std::array known_networks = {
    testnet,
    mainnet,
    KnownNetwork{"futurenet", "Test SDF Future Network ; October 2022",
                 "https://rpc-futurenet.stellar.org:443"},
    KnownNetwork{"local", "Standalone Network ; February 2017", "http://localhost:8000/rpc"},
};

// A public network's name, else the passphrase itself.
inline std::string network_name(std::string_view passphrase) {
  for (const KnownNetwork& network : known_networks) {
    if (network.passphrase == passphrase) return std::string(network.name);
  }
  return std::string(passphrase);
}

}  // namespace soroprof
