// Settings put together from their sources, each layer over the last, down to the built-in ones.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/files.h"
#include "model/diagnostic.h"
#include "state/ledger/default_settings.h"

namespace soroprof {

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
