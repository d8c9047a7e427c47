#include "cli/local_options.h"

#include "cli/source_options.h"

namespace soroprof {

void add_build_options(Options& options, BuildRequest& build) {
  options.group(OptionGroup::build, [&] {
    options.text("-p,--package", "NAME", "The contract to build, in a workspace of several",
                 build.package);
    options.list("--features", "LIST", "Cargo features to turn on", build.features);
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

}  // namespace soroprof
