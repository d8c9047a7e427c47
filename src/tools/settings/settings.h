// A network's settings, with where they are from, and how `settings` prints them.
#pragma once

#include <string>

#include "formats/text/document.h"
#include "ledger/past/sources.h"
#include "ledger/view/settings_layers.h"

namespace soroprof {

struct ShownSettings {
  SettingsOrigin origin;
  Settings settings;
  std::string heading;
};

ShownSettings settings_of_server(LiveNetwork& network);
ShownSettings built_in_settings(std::string_view passphrase, std::uint32_t protocol);
ShownSettings settings_in_file(const Path& file);

// Whether only its server has the network's settings.
bool needs_server(const NetworkRequest& network, bool must_be_current);
// Those in `file`, or else the network's. Built-in ones will do for mainnet and testnet, unless
// `must_be_current`.
ShownSettings find_settings(const Sources& sources, const std::optional<Path>& file,
                            bool must_be_current);

// The limits, lifetimes and fees, and the price of each cost type.
Document settings_report(const ShownSettings& shown);

}  // namespace soroprof
