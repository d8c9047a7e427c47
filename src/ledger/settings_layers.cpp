#include "ledger/settings_layers.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "host/xdr.h"
#include "ledger/default_settings.h"
#include "ledger/networks.h"

namespace soroprof {

std::vector<Bytes> setting_keys() {
  std::vector<Bytes> keys;
  for (const std::string& name : setting_names()) {
    keys.push_back(
        xdr::from_json("LedgerKey", {{"config_setting", {{"config_setting_id", name}}}}));
  }
  return keys;
}

SettingsLayers::SettingsLayers(Settings settings)
    : settings_(std::move(settings)), given_(setting_names().begin(), setting_names().end()) {}

SettingsLayers::SettingsLayers(std::string_view passphrase)
    : settings_(passphrase == testnet.passphrase ? testnet_settings() : mainnet_settings()),
      network_(passphrase == testnet.passphrase ? testnet.name : mainnet.name) {}

void SettingsLayers::add_file(const Path& path) {
  read_json_file(
      path, "a settings file",
      "--settings takes a ConfigUpgradeSet as JSON, which `stellar network settings` prints.",
      [&](const Json& set) {
        const Json& entries = field(set, "updated_entry");
        if (!entries.is_array()) throw Malformed("\"updated_entry\" is not a list");
        bool any = false;
        for (const Json& entry : entries) {
          const std::string name = apply_setting(settings_, entry);
          any = any || std::ranges::count(setting_names(), name) > 0;
          given_.insert(name);
        }
        if (!any) throw Malformed("it sets no price, limit or fee");
      });
}

void SettingsLayers::add_entry(ByteView entry) {
  const Json json = xdr::to_json("LedgerEntry", entry);
  given_.insert(apply_setting(settings_, field(field(json, "data"), "config_setting")));
}

std::string SettingsLayers::defaults_used() const {
  bool prices = false;
  bool others = false;
  for (const std::string& name : setting_names()) {
    if (!given_.contains(name)) (name.starts_with("contract_cost_params") ? prices : others) = true;
  }
  if (!prices && !others) return "";
  std::string_view what = prices ? "prices" : "limits and fees";
  if (prices && others) what = "settings";
  return fmt::format("{}'s {} of {}", network_, what, default_settings_date);
}

}  // namespace soroprof
