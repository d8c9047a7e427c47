#include "tools/settings/settings.h"

#include "base/files.h"
#include "base/json.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/source_options.h"

namespace soroprof {
namespace {

struct SettingsCommand : Command {
  std::optional<Path> file;
  std::optional<std::string> output;
  bool as_json = false;
  Sources sources;

  SettingsCommand()
      : Command("settings", "Show a network's prices and limits, or save a server's",
                "soroprof settings\nsoroprof settings --network testnet -o testnet.json\n"
                "soroprof run . --settings testnet.json -- hello --to world") {
    options.text("file", "FILE", "Show the settings in this file", file);
    options.output("-o,--output", "Save them for --settings; with --network, they are its server's",
                   output);
    add_protocol_option(options, sources, "Show the built-in ones for this protocol [29]");
    options.flag("--json", "Print them as JSON, as they are saved", as_json);
    add_network_name_options(options, sources.network);
    add_server_options(options, sources.network);
    options.put_first({"--network"});
  }

  void check_options() const {
    if (file)
      options.refuse(OptionGroup::network_name, "on a file of settings", "Give one of them.");
    const bool asks_server = !file && needs_server(sources.network, output.has_value());
    if (!asks_server)
      options.refuse(OptionGroup::server, "where no server is asked", "Add --rpc-url.");
    if (file || asks_server)
      options.refuse({"--protocol-version"}, "except on the built-in settings", "Leave it out.");
  }

  ExitCode run() override {
    if (file && (sources.network.is_named() || output))
      throw Error("a file of settings can only be shown",
                  "Give a file, or --network, but not both.");
    check_options();
    const ShownSettings shown = find_settings(sources, file, output.has_value());
    const std::string json =
        to_text(saved_settings(shown.origin, settings_to_json(shown.settings)), 2) + "\n";
    if (output) {
      write_output(*output, json);
      if (*output == "-") return ExitCode::done;
      tell(
          fmt::format("Saved {}. To use them, pass --settings {}", shown.origin.phrase(), *output));
    }
    if (as_json || !output) write_file("-", as_json ? json : settings_report(shown).text());
    return ExitCode::done;
  }
};

const bool has_settings = register_command<SettingsCommand>(Topic::setup, 30);

}  // namespace
}  // namespace soroprof
