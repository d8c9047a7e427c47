#include "ledger/past/sources.h"

#include "base/user_folders.h"
#include "ledger/view/wasm_folder.h"

namespace soroprof {

StellarConfig NetworkRequest::config() const {
  if (config_folder && !is_folder(*config_folder))
    throw Error("there is no folder " + config_folder->string(),
                "--config-dir takes the folder that holds stellar-cli's config.toml.");
  return StellarConfig(config_folder);
}

std::optional<std::string> NetworkRequest::named_passphrase() const {
  if (flags.passphrase || !flags.name) return flags.passphrase;
  return config().network(*flags.name).passphrase;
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

}  // namespace soroprof
