// Where a request finds its network, state, settings and symbols. history.h adds past ledgers.
#pragma once

#include "base/task.h"
#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "ledger/rpc/live_network.h"
#include "ledger/rpc/network_choice.h"
#include "ledger/view/ledger_view.h"
#include "ledger/view/networks.h"

namespace soroprof {

struct NetworkRequest {
  NetworkFlags flags;
  std::optional<Path> config_folder;  // stellar-cli's.
  std::uint32_t timeout_seconds = 30;
  bool uses_cache = true;
  std::uint64_t cache_megabytes = 500;
  std::optional<std::uint32_t> search_ledgers;
  std::optional<std::uint64_t> most_megabytes;
  bool tells_of_downloads = true;
  // All that one request downloads counts towards its limit. It is made when it is first needed.
  mutable std::shared_ptr<DownloadMeter> download;

  [[nodiscard]] bool is_named() const { return flags.name || flags.urls; }
  // Mainnet has no public server, so its name alone names none.
  [[nodiscard]] bool has_server() const {
    return flags.urls || (flags.name && flags.name != mainnet.name);
  }
  [[nodiscard]] StellarConfig config() const;
  // Of the network that a flag names, if one does.
  [[nodiscard]] std::optional<std::string> named_passphrase() const;
  // The network that the user means comes first. The others are searched for a transaction too.
  [[nodiscard]] std::vector<Network> networks() const;
  [[nodiscard]] FetchOptions fetching() const;
  [[nodiscard]] std::shared_ptr<LiveNetwork> connect() const;
};

struct Sources {
  NetworkRequest network;
  LedgerOptions ledger;
  std::vector<Path> debug_builds;
  ReplayOptions replay;

  [[nodiscard]] SymbolFinder symbols(bool is_quiet = false) const;
  // For a request that gives no advice, and so needs no evidence for it.
  [[nodiscard]] ReplayOptions quick_replay() const;
};

}  // namespace soroprof
