// The public networks' settings on one day. Validators change them by vote, without notice to us.
#pragma once

#include <string_view>

#include "host/settings.h"

namespace soroprof {

inline constexpr std::string_view default_settings_date = "2026-06-18";

Settings mainnet_settings();
Settings testnet_settings();

}  // namespace soroprof
