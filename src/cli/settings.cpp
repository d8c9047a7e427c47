#include <fmt/format.h>

#include "base/json.h"
#include "base/text.h"
#include "cli/messages.h"
#include "cli/network_options.h"
#include "cli/sources.h"
#include "engine/host/host_files.h"
#include "engine/host/host_info.h"
#include "features/settings/settings_report.h"
#include "state/ledger/networks.h"
#include "state/ledger/saved_settings.h"
#include "state/rpc/present.h"

namespace soroprof {
namespace {

struct ShownSettings {
  SettingsOrigin origin;
  Settings settings;
  std::string heading;
};

ShownSettings settings_of_server(const Arguments& arguments) {
  const std::shared_ptr<LiveNetwork> network = chosen_network(arguments);
  const PresentSettings present = present_settings(*network);
  if (const std::string defaults = present.layers.defaults_used(); !defaults.empty())
    warn("the server lacks some settings, so these stand in for them: " + defaults);
  const LedgerInfo& ledger = present.ledger;
  const SettingsOrigin origin{network->name(), split(utc_time(ledger.close_time), 'T').front(),
                              ledger.protocol, ledger.sequence};
  return {origin, present.layers.settings(), "From the server: " + origin.phrase() + "."};
}

ShownSettings built_in_settings(const Arguments& arguments) {
  const std::string_view passphrase =
      arguments.text("--network") == testnet.name ? testnet.passphrase : mainnet.passphrase;
  const DefaultSettings& chosen = default_settings_for(
      passphrase, {.protocol = chosen_protocol(arguments).value_or(default_protocol)});
  std::vector<std::string> tables;
  for (const DefaultSettings& table : default_settings(passphrase))
    tables.push_back(fmt::format("{} (protocol {})", table.date, table.protocol));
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

bool asks_server(const Arguments& arguments) {
  const auto name = arguments.text("--network");
  const bool is_built_in = name == mainnet.name || name == testnet.name;
  return arguments.has("--rpc-url") || arguments.has("--network-passphrase") ||
         (name && (!is_built_in || arguments.has("--output")));
}

ExitCode show_settings(const Arguments& arguments) {
  const auto file = arguments.text("file");
  if (file && (names_a_network(arguments) || arguments.has("--output")))
    throw Error("a file of settings can only be shown", "Give a file, or --network, but not both.");
  const bool is_live = asks_server(arguments);
  const ShownSettings shown = file ? settings_in_file(*file)
                                   : (is_live ? settings_of_server : built_in_settings)(arguments);
  const std::string json =
      to_text(saved_settings(shown.origin, settings_to_json(shown.settings)), 2) + "\n";
  if (const auto output = arguments.text("--output")) {
    write_file(*output, json);
    if (*output == "-") return ExitCode::done;
    tell(fmt::format("Saved {}. To use them, pass --settings {}", shown.origin.phrase(), *output));
    if (!arguments.has("--json")) return ExitCode::done;
  }
  // Cost types keep their numbers, so the default host names those of every earlier one.
  const bool is_later = shown.origin.protocol > default_protocol && has_host(shown.origin.protocol);
  write_file(
      "-",
      arguments.has("--json")
          ? json
          : shown.heading + "\n" +
                settings_text(
                    shown.settings,
                    host_info(is_later ? shown.origin.protocol : default_protocol).cost_types));
  return ExitCode::done;
}

Command settings_command() {
  return {"settings", "Show a network's prices and limits, or save a server's",
          "soroprof settings\nsoroprof settings --network testnet -o testnet.json\n"
          "soroprof run . --settings testnet.json -- hello --to world",
          Options{{"file", "FILE", "Show the settings in this file"},
                  {"-o,--output", "FILE",
                   "Save them for --settings; with --network, they are its server's"},
                  {"--protocol-version", "N", "Show the built-in ones for this protocol [29]"},
                  {"--json", "", "Print them as JSON, as they are saved"}} +
              network_name_options() + server_options(),
          show_settings};
}

const Registration settings_registration(145, settings_command);

}  // namespace
}  // namespace soroprof
