// Settings put together from their sources, each layer over the last, down to the built-in ones.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/files.h"
#include "host/settings.h"

namespace soroprof {

// The keys of the entries that Settings is made of.
std::vector<Bytes> setting_keys();

class SettingsLayers {
 public:
  // Testnet's for testnet, and mainnet's for any other network.
  explicit SettingsLayers(std::string_view passphrase);
  // Over settings that are whole already.
  explicit SettingsLayers(Settings settings);

  // A ConfigUpgradeSet, as JSON.
  void add_file(const Path& path);
  // A LedgerEntry that holds a setting.
  void add_entry(ByteView entry);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  // Says what still comes from the built-in settings; empty if nothing does.
  [[nodiscard]] std::string defaults_used() const;

 private:
  Settings settings_;
  std::string network_;
  std::set<std::string> given_;
};

}  // namespace soroprof
