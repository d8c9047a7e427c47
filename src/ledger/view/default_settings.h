// The public networks' settings on some days. Validators change them by vote, without notice to us.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "engine/host/invocation.h"

namespace soroprof {

struct DefaultSettings {
  std::string_view network;
  std::string_view date;
  std::uint32_t protocol = 0;  // That the network ran on that day.
  Settings settings;
};

// Testnet's for testnet, and mainnet's for any other network. The oldest come first. A table that
// was released stays, because baselines were made with it.
std::span<const DefaultSettings> default_settings(std::string_view passphrase);

// The newest table whose protocol or date the ledger has reached. With none, it is the oldest.
const DefaultSettings& default_settings_for(std::string_view passphrase, const LedgerInfo& ledger);

}  // namespace soroprof
