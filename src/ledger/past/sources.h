// Where a request finds its ledgers, settings and symbols. A request reads only what bears on it.
#pragma once

#include "base/task.h"
#include "engine/replay/replay.h"
#include "engine/symbols/symbol_finder.h"
#include "ledger/history/file_history.h"
#include "ledger/lake/lake_sources.h"
#include "ledger/rpc/live_network.h"
#include "ledger/rpc/network_choice.h"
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
  // The one that is meant, and then any others on which to look for a transaction.
  [[nodiscard]] std::vector<Network> networks() const;
  [[nodiscard]] FetchOptions fetching() const;
  [[nodiscard]] std::shared_ptr<LiveNetwork> connect() const;
};

struct Sources {
  std::vector<Path> ledger_files;
  std::optional<std::string> lake;  // An address, a folder or "public".
  std::optional<LedgerRange> ledger_range;
  NetworkRequest network;
  LedgerOptions ledger;
  std::vector<Path> debug_builds;
  ReplayOptions replay;

  // Of the networks that a ledger or a transaction may be from.
  [[nodiscard]] std::vector<std::string> passphrases() const;
  [[nodiscard]] FileSources files() const;
  [[nodiscard]] LakeSources open_lake() const;
  [[nodiscard]] bool has_ledgers() const { return lake || !ledger_files.empty(); }
  // Visits the ledger files, or else each part of the lake's `ledger_range`.
  void for_each_ledger_set(const std::function<void(const FileSources&)>& visit) const;
  [[nodiscard]] SymbolFinder symbols(bool is_quiet = false) const;
  // For a request that gives no advice, and so needs no evidence for it.
  [[nodiscard]] ReplayOptions quick_replay() const;
};

// Of the calls that were left out of some ledgers, by protocol.
void warn_of_missing_hosts(const std::map<std::uint32_t, std::uint64_t>& calls);

}  // namespace soroprof
