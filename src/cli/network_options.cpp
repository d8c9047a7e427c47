#include "cli/network_options.h"

#include "base/error.h"
#include "cli/messages.h"
#include "state/rpc/network_choice.h"

namespace soroprof {
namespace {

constexpr std::uint64_t default_cache_megabytes = 500;

}  // namespace

Options network_name_options() {
  return {{"-n,--network", "NAME", "testnet, mainnet, futurenet, local, or one of stellar-cli's"},
          {"--network-passphrase", "TEXT", "The passphrase of any other network"},
          {"--config-dir", "DIR", "stellar-cli's configuration [~/.config/stellar]"}};
}

Options server_options() {
  return {{"--rpc-url", "URL", "A Stellar RPC server; with commas, others to fall back on"},
          {"--rpc-header", "'NAME: VALUE'", "A header for the server", Takes::one_each_time},
          {"--rpc-token", "TOKEN", "A bearer token for the server"},
          {"--rpc-timeout", "SECONDS", "The time for one request, with its retries [30]"},
          {"--no-cache", "", "Neither read nor write the cache of ledgers and code"},
          {"--cache-limit", "MB", "The most that the cache may hold [500]"}};
}

Options search_options() {
  return {{"--ledger", "N", "The transaction's ledger, if it is older than the server's index"},
          {"--search-ledgers", "N", "How many ledgers to search each way for past state [100]"}};
}

StellarConfig chosen_config(const Arguments& arguments) {
  const auto folder = arguments.text("--config-dir");
  if (std::error_code ignored; folder && !std::filesystem::is_directory(*folder, ignored)) {
    throw Error("there is no folder " + *folder,
                "--config-dir takes the folder that holds stellar-cli's config.toml.");
  }
  return StellarConfig(folder);
}

bool names_a_network(const Arguments& arguments) {
  return arguments.has("--network") || arguments.has("--rpc-url");
}

std::vector<Network> chosen_networks(const Arguments& arguments) {
  const NetworkFlags flags{arguments.text("--network"), arguments.text("--rpc-url"),
                           arguments.text("--network-passphrase"), arguments.text("--rpc-token"),
                           arguments.all("--rpc-header")};
  return choose_networks(flags, flags_in_environment(), chosen_config(arguments));
}

FetchOptions chosen_fetching(const Arguments& arguments) {
  FetchOptions options{.progress = tell};
  if (const auto seconds = arguments.number("--rpc-timeout", 1, 3600)) {
    options.timeout = std::chrono::seconds(*seconds);
  }
  if (const auto ledgers = arguments.number("--search-ledgers", 0, 1'000'000)) {
    options.search_ledgers = static_cast<std::uint32_t>(*ledgers);
  }
  const std::uint64_t megabytes =
      arguments.number("--cache-limit", 0, UINT32_MAX).value_or(default_cache_megabytes);
  if (!arguments.has("--no-cache")) {
    options.cache = DiskCache(cache_folder() / "rpc-v1", megabytes * 1'000'000);
  }
  return options;
}

std::shared_ptr<LiveNetwork> chosen_network(const Arguments& arguments) {
  return std::make_shared<LiveNetwork>(chosen_networks(arguments).front(),
                                       chosen_fetching(arguments));
}

}  // namespace soroprof
