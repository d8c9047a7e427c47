// A network's settings, with where they are from.
#pragma once

#include "state/ledger/saved_settings.h"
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

}  // namespace soroprof
