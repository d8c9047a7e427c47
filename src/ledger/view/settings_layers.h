// Settings put together from their sources, each layer over the last, down to the built-in ones.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/json_fwd.h"
#include "ledger/view/default_settings.h"
#include "model/diagnostic.h"

namespace soroprof {

// Settings as `soroprof settings -o` saves them: a ConfigUpgradeSet that says where it is from.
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

// `name` is that of a ConfigSettingEntry in JSON. Throws Malformed if there is no such setting.
Bytes setting_key(const std::string& name);
// The keys of the entries that Settings is made of.
std::vector<Bytes> setting_keys();

class SettingsLayers {
 public:
  // Over the latest built-in settings for that network.
  explicit SettingsLayers(std::string_view passphrase);
  // Over settings that are whole already.
  explicit SettingsLayers(Settings settings) : settings_(std::move(settings)) {}

  // Each puts other built-in settings under the layers.
  void use_defaults(const DefaultSettings& defaults);
  void use_defaults_for(const LedgerInfo& ledger) {
    use_defaults(default_settings_for(passphrase_, ledger));
  }

  // A ConfigUpgradeSet, as JSON.
  void add_file(const Path& path);
  // A LedgerEntry that holds a setting.
  void add_entry(ByteView entry);

  [[nodiscard]] const Settings& settings() const { return settings_; }
  // Says what still comes from the built-in settings; empty if nothing does.
  [[nodiscard]] std::string defaults_used() const;
  // Says where a file came from, if `soroprof settings` saved it.
  [[nodiscard]] const Diagnostics& notes() const { return notes_; }

 private:
  std::string add(const Json& setting);

  Settings settings_;
  std::string passphrase_;
  const DefaultSettings* defaults_ = nullptr;
  std::map<std::string, std::string> given_;  // Each setting's JSON, by its name.
  Diagnostics notes_;
};

}  // namespace soroprof
