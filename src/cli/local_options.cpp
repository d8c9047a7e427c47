#include "cli/local_options.h"

#include "cli/source_options.h"

namespace soroprof {
namespace {

Json json_option(const std::string& option, const std::string& given) {
  return decoding([&] { return parse_json(given); },
                  [&](const std::string& reason) {
                    return Error(option + " is not valid JSON: " + reason,
                                 "Write an object, or the simpler form that --help shows.");
                  });
}

Json constructor_arguments(const std::string& given) {
  if (given.starts_with('{')) return json_option("--constructor", given);
  const std::size_t equals = given.find('=');
  if (equals == std::string::npos)
    throw Error(fmt::format("--constructor cannot be '{}'", given),
                "Write --constructor NAME=VALUE for each argument.");
  return {{given.substr(0, equals), given.substr(equals + 1)}};
}

}  // namespace

void add_build_options(Options& options, BuildRequest& build, bool of_one_crate) {
  options.group(OptionGroup::build, [&] {
    if (of_one_crate) {
      options.text("-p,--package", "NAME", "The contract to build, in a workspace of several",
                   build.package);
      options.list("--features", "LIST", "Cargo features to turn on", build.features);
    }
    options.flag("--all-features", "Turn on all of a contract's Cargo features",
                 build.all_features);
    options.flag("--no-default-features", "Turn off its default ones", build.no_default_features);
    options.text("--cargo-profile", "NAME", "The Cargo profile to build with [release]",
                 build.profile);
    options.add({"--meta", "KEY=VALUE", "Add this to the contract's meta",
                 [&](const std::string& pair) {
                   const std::size_t equals = pair.find('=');
                   if (equals == std::string::npos)
                     throw Error(fmt::format("--meta cannot be '{}'", pair),
                                 "Write --meta KEY=VALUE.");
                   build.meta.emplace_back(trimmed(pair.substr(0, equals)),
                                           trimmed(pair.substr(equals + 1)));
                 },
                 Takes::one_each_time});
    options.add({"--cli-version", "VERSION", "Build the very bytes that this stellar-cli does",
                 [&](const std::string& version) { build.cli.emplace(version); }});
    options.flag("--locked", "Fail if Cargo.lock would change", build.locked);
    const auto set_optimize = [&build](bool value) {
      return [&build, value](const std::string&) {
        if (build.optimize == !value)
          throw Error("both --optimize and --no-optimize are given", "Give one of them.");
        build.optimize = value;
      };
    };
    options.add({"--optimize", "", "Run wasm-opt, though that stellar-cli does not by default",
                 set_optimize(true)});
    options.add({"--no-optimize", "", "Skip wasm-opt, as stellar-cli's --optimize=false does",
                 set_optimize(false)});
  });
}

void add_settings_option(Options& options, Sources& sources) {
  options.text("--settings", "FILE",
               "Network settings in place of mainnet's, as ConfigUpgradeSet JSON",
               sources.ledger.settings);
}

void add_local_ledger_options(Options& options, Sources& sources, Timelines timelines) {
  options.group(OptionGroup::ledger, [&] {
    options.text("--state", "FILE", "Start from this ledger snapshot", sources.ledger.state);
    add_settings_option(options, sources);
    options.text("--wasm-dir", "DIR", "Contract code that the snapshot lacks, and debug builds",
                 sources.ledger.wasm_folder);
    add_protocol_option(options, sources);
    add_snapshot_options(options, sources);
  });
  options.group(OptionGroup::replay, [&] { add_symbol_options(options, sources); });
  add_replay_options(options, sources, timelines);
}

void refuse_build_options(const Options& options) {
  options.refuse(OptionGroup::build, "here, since nothing is built from source",
                 "Leave it out, or give a crate in place of its Wasm.");
}

void check_scenario_options(const Options& options, const ScenarioRequest& request, bool is_live) {
  if (request.file)
    options.refuse({"--package", "--features"}, "on a scenario, which names its own crates",
                   "Set package or features on the contract, under [contracts].");
  const Scenario scenario = scenario_of(request);
  if (!builds_code(scenario)) refuse_build_options(options);
  const bool has_state = request.sources.ledger.state || scenario.state;
  if (!has_state)
    options.refuse({"--assume-ttl"}, "without a snapshot", "Leave it out, or add --state.");
  if (!has_state && !is_live)
    options.refuse({"--risk-ledgers"}, "on an empty ledger", "Add --state or --network.");
  if (has_state || !is_live)
    options.refuse(OptionGroup::server, "where no server is asked",
                   has_state ? "Leave it out, or the snapshot." : "Add --network or --rpc-url.");
  if (!is_live)
    options.refuse(OptionGroup::network_name, "where no network is used", "Add --network.");
}

void add_call_options(Command& command, ScenarioRequest& request) {
  Options& options = command.options;
  options.text("contract", "WASM|CRATE", "The contract to deploy: a Wasm file, or a crate to build",
               request.contract);
  options.group(OptionGroup::calls, [&] {
    options.add({"--constructor", "NAME=VALUE", "An argument of its constructor",
                 [&](const std::string& given) {
                   request.constructor.update(constructor_arguments(given));
                 },
                 Takes::one_each_time});
    options.add(
        {"--signer", "KIND", "Sign for it as an account: ed25519, secp256r1, webauthn, or JSON",
         [&](const std::string& given) {
           request.signer =
               read_signer(given.starts_with('{') ? json_option("--signer", given) : Json(given));
         }});
    options.text("--id", "ADDRESS", "Call the contract there; a Wasm or crate replaces its code",
                 request.id);
    options.text("-s,--source-account,--source", "NAME",
                 "The transaction's source account [default]", request.source_account);
    options.text("--scenario", "FILE", "Run this file's calls, and profile those that have a name",
                 request.file);
  });
  command.after_dashes = &request.call;
}

void add_watch_option(Options& options, bool& watches) {
  options.flag("--watch", "Run again at each save, and print what changed", watches);
}

void find_scenario_file(ScenarioRequest& request) {
  if (request.file) return;
  const Path given = request.contract.value_or("");
  if (given.extension() == ".toml" && given.filename() != "Cargo.toml") {
    request.file = std::exchange(request.contract, std::nullopt);
  } else if (given.empty() && request.id.empty() && !request.call &&
             is_present(default_scenario_file)) {
    request.file = default_scenario_file;
  }
}

}  // namespace soroprof
