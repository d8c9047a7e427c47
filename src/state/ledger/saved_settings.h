// Settings as `soroprof settings -o` saves them: a ConfigUpgradeSet that says where it is from.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/json_fwd.h"

namespace soroprof {

struct SettingsOrigin {
  std::string network;
  std::string date;
  std::uint32_t protocol = 0;
  std::uint32_t ledger = 0;  // 0 for built-in settings.

  // "testnet's settings of 2026-10-26, from ledger 5 on protocol 29".
  [[nodiscard]] std::string phrase() const;
};

Json saved_settings(const SettingsOrigin& origin, const Json& upgrade_set);
// Empty for a plain ConfigUpgradeSet. Throws Malformed.
std::optional<SettingsOrigin> origin_of_settings(const Json& file);

}  // namespace soroprof
