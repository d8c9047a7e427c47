#include "ledger/view/settings_layers.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json_place.h"
#include "base/shareable_path.h"
#include "base/text.h"
#include "ledger/view/settings_names.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr const char* settings_format = "soroprof-settings";
constexpr std::uint32_t settings_version = 1;

}  // namespace

Bytes setting_key(const std::string& name) {
  return xdr::from_json("LedgerKey", {{"config_setting", {{"config_setting_id", name}}}});
}

std::vector<Bytes> setting_keys() { return mapped(setting_names(), setting_key); }

SettingsLayers::SettingsLayers(std::string_view passphrase) : passphrase_(passphrase) {
  use_defaults(default_settings(passphrase).back());
}

void SettingsLayers::use_defaults(const DefaultSettings& defaults) {
  if (std::exchange(defaults_, &defaults) == &defaults) return;
  settings_ = defaults.settings;
  for (const auto& [name, setting] : given_) apply_setting(settings_, parse_json(setting));
}

std::string SettingsLayers::add(const Json& setting) {
  std::string name = apply_setting(settings_, setting);
  given_[name] = to_text(setting);
  return name;
}

void SettingsLayers::add_file(const Path& path) {
  const auto add_all = [&](const Json& set) {
    if (const auto origin = origin_of_settings(set))
      notes_.push_back(diagnostic(note::saved_settings, origin->phrase(), shareable_path(path)));
    const Json& entries = field(set, "updated_entry");
    if (!entries.is_array()) throw BadValue("it is not a list", entries);
    require_known_names(set);
    bool any = false;
    for (const Json& entry : entries) {
      const std::string name = add(entry);
      any = any || std::ranges::count(setting_names(), name) > 0;
    }
    if (!any) throw Malformed("it sets no price, limit or fee");
  };
  read_text_file(
      path, "a settings file",
      "--settings takes a ConfigUpgradeSet as JSON, as `soroprof settings -o FILE` saves it.",
      [&](std::string_view text) {
        const Json set = parse_json(text);
        with_places(text, {}, set, [&] { add_all(set); });
      });
}

void SettingsLayers::add_entry(ByteView entry) {
  const Json json = xdr::to_json("LedgerEntry", entry);
  add(field(field(json, "data"), "config_setting"));
}

std::string SettingsLayers::defaults_used() const {
  bool prices = false;
  bool others = false;
  for (const std::string& name : setting_names()) {
    if (!given_.contains(name)) (name.starts_with("contract_cost_params") ? prices : others) = true;
  }
  if (defaults_ == nullptr || (!prices && !others)) return "";
  std::string_view what = prices ? "prices" : "limits and fees";
  if (prices && others) what = "settings";
  return fmt::format("{}'s {} of {}", defaults_->network, what, defaults_->date);
}

std::string SettingsOrigin::phrase() const {
  return fmt::format("{}'s settings of {}, {} protocol {}", network, date,
                     ledger == 0 ? "for" : fmt::format("from ledger {} on", ledger), protocol);
}

Json saved_settings(const SettingsOrigin& origin, const Json& upgrade_set) {
  return {{"format", settings_format},
          {"version", settings_version},
          {"network", origin.network},
          {"date", origin.date},
          {"protocol", origin.protocol},
          {"ledger", or_null(origin.ledger)},
          {"updated_entry", field(upgrade_set, "updated_entry")}};
}

std::optional<SettingsOrigin> origin_of_settings(const Json& file) {
  if (optional_field(file, "format") != settings_format) return std::nullopt;
  if (to_unsigned(field(file, "version")) != settings_version)
    throw Malformed("it is of a later version than this soroprof reads");
  const Json& ledger = optional_field(file, "ledger");
  return SettingsOrigin{
      printable(string_of(field(file, "network"))), printable(string_of(field(file, "date"))),
      to_unsigned32(field(file, "protocol")), ledger.is_null() ? 0 : to_unsigned32(ledger)};
}

}  // namespace soroprof
