#include "cli/local_options.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/sources.h"

namespace soroprof {
namespace {

// The address comes from the name. With one name for all, two builds differ only in their code.
constexpr const char* contract_name = "contract";

Json constructor_arguments(const Arguments& arguments) {
  Json by_name = Json::object();
  for (const std::string& given : arguments.all("--constructor")) {
    const std::size_t equals = given.find('=');
    if (given.starts_with('{')) {
      by_name.update(decoding([&] { return parse_json(given); },
                              [](const std::string& reason) {
                                return Error("--constructor is not valid JSON: " + reason,
                                             "Write an object, or NAME=VALUE for each argument.");
                              }));
    } else if (equals != std::string::npos) {
      by_name[given.substr(0, equals)] = given.substr(equals + 1);
    } else {
      throw Error(fmt::format("--constructor cannot be '{}'", given),
                  "Write --constructor NAME=VALUE for each argument.");
    }
  }
  return by_name;
}

// What a scenario says of a crate stands, unless a flag says otherwise.
void choose_building(const Arguments& arguments, CrateOptions& crate) {
  crate.all_features = crate.all_features || arguments.has("--all-features");
  crate.default_features = crate.default_features && !arguments.has("--no-default-features");
  crate.profile = arguments.text("--cargo-profile").value_or(crate.profile);
  for (const std::string& pair : arguments.all("--meta")) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos)
      throw Error(fmt::format("--meta cannot be '{}'", pair), "Write --meta KEY=VALUE.");
    crate.meta.emplace_back(trimmed(pair.substr(0, equals)), trimmed(pair.substr(equals + 1)));
  }
  if (const auto version = arguments.text("--cli-version")) crate.cli = StellarCli(*version);
  crate.locked = arguments.has("--locked");
  crate.optimize = !arguments.has("--no-optimize") &&
                   (arguments.has("--optimize") || crate.cli.optimizes_by_default());
}

ScenarioContract chosen_contract(const Arguments& arguments) {
  ScenarioContract contract{.name = contract_name,
                            .id = arguments.text("--id").value_or(""),
                            .constructor = constructor_arguments(arguments)};
  const auto path = arguments.text("contract");
  if (!path && contract.id.empty()) {
    throw Error(
        "no contract was given",
        "Give a Wasm file or a crate's folder, --id with --network or --state, or --scenario.");
  }
  if (!contract.id.empty() && arguments.has("--constructor"))
    throw Error("the contract at --id is already deployed, so no constructor runs",
                "Leave out --constructor, or --id.");
  if (!path) return contract;
  if (is_crate(*path)) {
    contract.crate = chosen_crate(arguments, *path);
  } else {
    contract.wasm = *path;
  }
  return contract;
}

std::optional<Path> scenario_file(const Arguments& arguments) {
  if (const auto file = arguments.text("--scenario")) return *file;
  Path given = arguments.text("contract").value_or("");
  if (given.extension() == ".toml" && given.filename() != "Cargo.toml") return given;
  const bool says_nothing = given.empty() && !arguments.has("--id") && !arguments.after_dashes;
  if (std::error_code ignored;
      says_nothing && std::filesystem::exists(default_scenario_file, ignored))
    return default_scenario_file;
  return std::nullopt;
}

Scenario scenario_or_call(const Arguments& arguments) {
  if (const auto file = scenario_file(arguments)) {
    const bool has_call =
        arguments.after_dashes || (arguments.has("contract") && arguments.has("--scenario"));
    if (has_call || arguments.has("--id") || arguments.has("--constructor") ||
        arguments.has("--source")) {
      throw Error("a scenario names its own contracts and calls",
                  "Give either a scenario, or a contract and a call after `--`.");
    }
    Scenario scenario = read_scenario(*file);
    for (ScenarioContract& contract : scenario.contracts) {
      if (contract.crate) choose_building(arguments, *contract.crate);
    }
    return scenario;
  }
  const std::vector<std::string> words =
      arguments.after_dashes.value_or(std::vector<std::string>());
  const std::string function = words.empty() ? "" : words[0];
  return {.contracts = {chosen_contract(arguments)},
          .calls = {{.name = function,
                     .contract = contract_name,
                     .function = function,
                     .words = std::vector(words.begin() + (words.empty() ? 0 : 1), words.end()),
                     .source = arguments.text("--source").value_or(default_source)}}};
}

}  // namespace

bool is_crate(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) || path.filename() == "Cargo.toml";
}

Options crate_options() {
  return Options{{"-p,--package", "NAME", "The contract to build, in a workspace of several"},
                 {"--features", "LIST", "Cargo features to turn on", Takes::one_each_time}} +
         building_options();
}

Options building_options() {
  return {{"--all-features", "", "Turn on all of a contract's Cargo features"},
          {"--no-default-features", "", "Turn off its default ones"},
          {"--cargo-profile", "NAME", "The Cargo profile to build with [release]"},
          {"--meta", "KEY=VALUE", "Add this to the contract's meta", Takes::one_each_time},
          {"--cli-version", "VERSION", "Build the very bytes that this stellar-cli does"},
          {"--locked", "", "Fail if Cargo.lock would change"},
          {"--optimize", "", "Run wasm-opt, though that stellar-cli does not by default"},
          {"--no-optimize", "", "Skip wasm-opt, as stellar-cli's --optimize=false does"}};
}

CrateOptions chosen_crate(const Arguments& arguments, const Path& path) {
  CrateOptions crate{path, arguments.text("--package").value_or(""), arguments.all("--features")};
  choose_building(arguments, crate);
  return crate;
}

Options world_options() {
  return Options{{"--state", "FILE", "Start from this ledger snapshot"},
                 {"--settings", "FILE",
                  "Network settings in place of mainnet's, as ConfigUpgradeSet JSON"},
                 {"--wasm-dir", "DIR", "Contract code that the snapshot lacks, and debug builds"},
                 {"--protocol-version", "N", "The protocol to run on [29]"}} +
         snapshot_options();
}

WorldOptions chosen_world(const Arguments& arguments) {
  return {chosen_protocol(arguments), arguments.text("--settings"), arguments.text("--state"),
          arguments.text("--wasm-dir")};
}

Options call_options() {
  return {{"contract", "WASM|CRATE", "The contract to deploy: a Wasm file, or a crate to build"},
          {"--constructor", "NAME=VALUE", "An argument of its constructor", Takes::one_each_time},
          {"--id", "ADDRESS", "Call the contract there; a Wasm or crate replaces its code"},
          {"-s,--source-account,--source", "NAME", "The transaction's source account [default]"},
          {"--scenario", "FILE", "Run this file's calls, and profile those that have a name"}};
}

Scenario chosen_scenario(const Arguments& arguments) {
  Scenario scenario = scenario_or_call(arguments);
  const SnapshotChoices choices = chosen_for_snapshot(arguments);
  if (choices.timestamp) scenario.timestamp = choices.timestamp;
  if (choices.assumed_ttl) scenario.assumed_ttl = choices.assumed_ttl;
  return scenario;
}

}  // namespace soroprof
