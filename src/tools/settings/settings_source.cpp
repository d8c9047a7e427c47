#include "base/json.h"
#include "base/task.h"
#include "ledger/rpc/present.h"
#include "ledger/view/default_settings.h"
#include "ledger/view/networks.h"
#include "tools/settings/settings.h"

namespace soroprof {

ShownSettings settings_of_server(LiveNetwork& network) {
  const PresentSettings present = present_settings(network);
  if (const std::string defaults = present.layers.defaults_used(); !defaults.empty())
    warn("the server lacks some settings, so these stand in for them: " + defaults);
  const LedgerInfo& ledger = present.ledger;
  const SettingsOrigin origin{network.name(), split(utc_time(ledger.close_time), 'T').front(),
                              ledger.protocol, ledger.sequence};
  return {origin, present.layers.settings(), "From the server: " + origin.phrase() + "."};
}

ShownSettings built_in_settings(std::string_view passphrase, std::uint32_t protocol) {
  const DefaultSettings& chosen = default_settings_for(passphrase, {.protocol = protocol});
  const std::vector<std::string> tables =
      mapped(default_settings(passphrase), [&](const DefaultSettings& table) {
        return fmt::format("{} (protocol {})", table.date, table.protocol);
      });
  const SettingsOrigin origin{std::string(chosen.network), std::string(chosen.date),
                              chosen.protocol};
  return {origin, chosen.settings,
          fmt::format("Built in: {}.\nThere are tables of {}; --protocol-version chooses one.\n"
                      "The network may have voted since. To save today's: soroprof settings "
                      "--network {} -o FILE",
                      origin.phrase(), joined(tables, ", "), chosen.network)};
}

ShownSettings settings_in_file(const Path& file) {
  SettingsLayers layers(mainnet.passphrase);
  layers.add_file(file);
  const SettingsOrigin origin =
      origin_of_settings(parse_json(read_text(file)))
          .value_or(SettingsOrigin{"a network", "some day", default_protocol});
  std::string heading = "The settings in " + printable(file.string());
  if (!layers.notes().empty()) heading += ": " + origin.phrase();
  if (!layers.defaults_used().empty()) heading += ", over " + layers.defaults_used();
  return {origin, layers.settings(), heading + "."};
}

bool needs_server(const NetworkRequest& network, bool must_be_current) {
  const NetworkFlags& flags = network.flags;
  const bool is_built_in = flags.name == mainnet.name || flags.name == testnet.name;
  return flags.urls || flags.passphrase || (flags.name && (!is_built_in || must_be_current));
}

ShownSettings find_settings(const Sources& sources, const std::optional<Path>& file,
                            bool must_be_current) {
  if (file) return settings_in_file(*file);
  const NetworkFlags& flags = sources.network.flags;
  if (needs_server(sources.network, must_be_current))
    return settings_of_server(*sources.network.connect());
  return built_in_settings((flags.name == testnet.name ? testnet : mainnet).passphrase,
                           sources.ledger.protocol.value_or(default_protocol));
}

}  // namespace soroprof
