// What a local call starts from: a ledger, its entries, and the network's settings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "local/sandbox/discoverer.h"

namespace soroprof {

struct World {
  LedgerInfo ledger;
  Settings settings;  // With a price for each cost type of the ledger's protocol.
  EntrySource entries;

  // For the report.
  std::string network;
  std::string default_settings;
  std::vector<std::string> notes;

  // The address that a name already has on that network, if any.
  std::function<std::optional<std::string>(const std::string&)> known_address;
};

struct WorldOptions {
  std::optional<std::uint32_t> protocol;
  std::optional<Path> settings;
  std::optional<Path> state;
  std::optional<Path> wasm_folder;  // For code that the state lacks.
};

// With no options, an empty ledger with mainnet's protocol and settings.
World local_world(const WorldOptions& options = {});

}  // namespace soroprof
