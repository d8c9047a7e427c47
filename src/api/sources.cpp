#include "api/sources.h"

#include "base/user_folders.h"
#include "features/scenario/runner.h"
#include "state/ledger/networks.h"
#include "state/rpc/present.h"
#include "state/rpc/server_entries.h"
#include "state/sandbox/local_ledger.h"

namespace soroprof {
namespace {

// Ledgers say which network they are from, so only a flag narrows the choice.
std::vector<std::string> possible_passphrases(const NetworkRequest& network) {
  if (network.flags.passphrase) return {*network.flags.passphrase};
  if (network.flags.name) return {network.config().network(*network.flags.name).passphrase};
  std::vector<std::string> passphrases;
  if (const auto passphrase = environment("STELLAR_NETWORK_PASSPHRASE"))
    passphrases.push_back(*passphrase);
  // A wrong one costs the decoding of a ledger, and mainnet's are by far the largest.
  passphrases.emplace_back(mainnet.passphrase);
  for (const KnownNetwork& known : known_networks) {
    if (known.passphrase != mainnet.passphrase) passphrases.emplace_back(known.passphrase);
  }
  return passphrases;
}

void use_stellar_names(const StellarConfig& config, LedgerView& view, Scenario& scenario) {
  const Bytes network_id = view.ledger.network_id;
  view.known_address = [config, network_id](const std::string& name) {
    const auto identity = config.identity(name);
    return identity ? identity : config.contract(name, network_id);
  };
  for (ScenarioContract& contract : scenario.contracts) {
    if (contract.id.empty() || is_contract_address(contract.id)) continue;
    const auto address = config.contract(contract.id, network_id);
    if (!address) {
      throw Error(fmt::format("'{}' is not a contract's address, nor an alias on this network",
                              contract.id),
                  "An address has 56 characters, and starts with C. `stellar contract alias ls` "
                  "lists the aliases.");
    }
    contract.id = *address;
  }
  const auto account = environment("STELLAR_ACCOUNT");
  for (ScenarioCall& call : scenario.calls) {
    if (call.source != default_source) continue;
    call.source = account ? *account : config.default_identity().value_or(default_source);
  }
}

}  // namespace

StellarConfig NetworkRequest::config() const {
  if (config_folder && !is_folder(*config_folder))
    throw Error("there is no folder " + config_folder->string(),
                "--config-dir takes the folder that holds stellar-cli's config.toml.");
  return StellarConfig(config_folder);
}

std::vector<Network> NetworkRequest::networks() const {
  return choose_networks(flags, flags_in_environment(), config());
}

FetchOptions NetworkRequest::fetching() const {
  if (!download) download = std::make_shared<DownloadMeter>(most_megabytes, !tells_of_downloads);
  FetchOptions options{.timeout = std::chrono::seconds(timeout_seconds), .download = download};
  options.search_ledgers = search_ledgers.value_or(options.search_ledgers);
  if (uses_cache) options.cache = DiskCache(cache_folder() / "rpc-v1", cache_megabytes * 1'000'000);
  return options;
}

std::shared_ptr<LiveNetwork> NetworkRequest::connect() const {
  return std::make_shared<LiveNetwork>(networks().front(), fetching());
}

std::vector<std::string> Sources::passphrases() const { return possible_passphrases(network); }

FileSources Sources::files() const {
  FileSources files{ledger_files,
                    has_ledgers() ? possible_passphrases(network) : std::vector<std::string>(),
                    ledger.settings, ledger.state, ledger.wasm_folder};
  if (ledger_files.empty()) return files;
  if (lake) throw Error("both --lake and --ledgers are given", "Give one of them.");
  files.range = ledger_range;
  // Ledgers that the user has brought say nothing of which server they would have us ask.
  if (network.flags.urls)
    files.server = entries_of_server(network.networks().front(), network.fetching());
  return files;
}

LakeSources Sources::open_lake() const {
  const FileSources given = files();
  const bool is_public = lake == "public";
  if (is_public && given.passphrases.size() == 1 && given.passphrases[0] != mainnet.passphrase)
    throw Error("soroprof knows the public lake of mainnet only",
                "Give the address of that network's lake.");
  return {is_public ? mainnet_lake : lake.value(), network.fetching(), given,
          network.flags.urls ? std::optional(network.networks().front()) : std::nullopt};
}

void Sources::for_each_ledger_set(const std::function<void(const FileSources&)>& visit) const {
  if (!lake) return visit(files());
  if (!ledger_range)
    throw Error("it is not said which of the lake's ledgers to read",
                "Give --ledger-range FIRST..LAST.");
  open_lake().for_each_part(*ledger_range, visit);
}

SymbolFinder Sources::symbols(bool is_quiet) const {
  SymbolFinder finder(is_quiet);
  for (const Path& file : debug_builds) finder.add_debug_build(file);
  if (ledger.wasm_folder)
    finder.add_candidates(WasmFolder(*ledger.wasm_folder).files_not_named_by_hash());
  return finder;
}

ReplayOptions Sources::quick_replay() const {
  ReplayOptions quick = replay;
  quick.thorough = false;
  return quick;
}

void warn_of_missing_hosts(const std::map<std::uint32_t, std::uint64_t>& calls) {
  for (const auto& [protocol, count] : calls)
    warn(fmt::format("{} left out: there is no host for protocol {}",
                     counted(count, "call was", "calls were"), protocol));
}

LedgerView starting_ledger(Scenario& scenario, const Sources& sources, bool is_live) {
  const LedgerOptions options = options_for(scenario, sources.ledger);
  LedgerView view = is_live && !options.state ? overridden(present_view(sources.network.connect()),
                                                           {.protocol = options.protocol,
                                                            .settings = options.settings,
                                                            .risk_ledgers = options.risk_ledgers})
                                              : snapshot_view(options);
  // Otherwise a scenario would mean different things on different machines.
  if (is_live) use_stellar_names(sources.network.config(), view, scenario);
  return view;
}

bool needs_server(const NetworkRequest& network, bool must_be_current) {
  const NetworkFlags& flags = network.flags;
  const bool is_built_in = flags.name == mainnet.name || flags.name == testnet.name;
  return flags.urls || flags.passphrase || (flags.name && (!is_built_in || must_be_current));
}

ShownSettings find_settings(const Sources& sources, const std::optional<Path>& file,
                            bool must_be_current, const Task& task) {
  const TaskScope scope(task);
  if (file) return settings_in_file(*file);
  const NetworkFlags& flags = sources.network.flags;
  if (needs_server(sources.network, must_be_current))
    return settings_of_server(*sources.network.connect());
  return built_in_settings((flags.name == testnet.name ? testnet : mainnet).passphrase,
                           sources.ledger.protocol.value_or(default_protocol));
}

}  // namespace soroprof
