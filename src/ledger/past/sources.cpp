#include "ledger/past/sources.h"

#include "base/user_folders.h"
#include "ledger/rpc/server_entries.h"
#include "ledger/view/networks.h"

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

}  // namespace soroprof
