// A network's settings, with where they are from, and how `settings` prints them.
#pragma once

#include <string>

#include "state/ledger/settings_layers.h"
#include "state/rpc/live_network.h"

namespace soroprof {

struct ShownSettings {
  SettingsOrigin origin;
  Settings settings;
  std::string heading;
};

ShownSettings settings_of_server(LiveNetwork& network);
ShownSettings built_in_settings(std::string_view passphrase, std::uint32_t protocol);
ShownSettings settings_in_file(const Path& file);

// The limits, lifetimes and fees, and the price of each cost type.
std::string settings_text(const ShownSettings& shown);

}  // namespace soroprof
