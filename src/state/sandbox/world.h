// What a local call starts from: a ledger, its entries, and the network's settings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "state/ledger/default_settings.h"
#include "state/ledger/moment.h"
#include "state/sandbox/recording_host.h"

namespace soroprof {

struct World {
  LedgerInfo ledger;
  Settings settings;  // With a price for each cost type of the ledger's protocol.
  EntrySource entries;

  // For the report.
  std::string network;
  std::string default_settings;
  std::vector<std::string> notes;
  decltype(Moment::inconsistency) inconsistency = Moment().inconsistency;

  // The address that a name already has on that network, if any.
  std::function<std::optional<std::string>(const std::string&)> known_address;
};

struct WorldOptions {
  std::optional<std::uint32_t> protocol;
  std::optional<Path> settings;
  std::optional<Path> state;
  std::optional<Path> wasm_folder;  // For code that the state lacks.
  std::optional<std::uint64_t> timestamp;
  const DefaultSettings* defaults =
      nullptr;                // In place of those for the ledger's protocol and date.
  bool is_of_a_test = false;  // Its state's time and protocol are then nothing to remark on.
};

// With no options, an empty ledger with mainnet's protocol and settings.
World local_world(const WorldOptions& options = {});

}  // namespace soroprof
