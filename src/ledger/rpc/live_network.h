// A network's transactions, ledgers and entries, each fetched once. Nothing is ever submitted.
#pragma once

#include <map>
#include <vector>

#include "base/disk_cache.h"
#include "ledger/rpc/ledger_pages.h"

namespace soroprof {

struct FetchOptions {
  Duration timeout = std::chrono::seconds(30);
  DiskCache cache;
  // How far to search for past state: this many ledgers on each side of the transaction, and as
  // many again on the way back from today.
  std::uint32_t search_ledgers = 100;
  bool tells_of_rewinding = true;
  std::shared_ptr<DownloadMeter> download = std::make_shared<DownloadMeter>();
  // Where a ledger is to be had for less than from the server.
  std::function<std::optional<Bytes>(std::uint32_t)> other_ledgers;
  // Called when the server refuses a ledger. It may wait, and `fetch` it again.
  std::function<void(std::uint32_t, const std::function<bool()>& fetch)> when_refused;
};

class LiveNetwork {
 public:
  LiveNetwork(const Network& network, FetchOptions options);

  [[nodiscard]] const FetchOptions& options() const { return options_; }
  [[nodiscard]] std::string label() const { return connection_.label(); }
  const std::string& passphrase() { return connection_.passphrase(); }
  // What a report calls it.
  std::string name();

  TransactionReply transaction(ByteView hash);

  // A test network starts again under the same passphrase, so a ledger is taken from the disk only
  // if it agrees with something that the server has said.
  using Agrees = std::function<bool(const Ledger&, ByteView bytes)>;
  // Null if no server has it, or if there is no room to download it. Others in `nearby` come in the
  // same request, if it takes one.
  std::shared_ptr<const Ledger> ledger(std::uint32_t sequence, const Agrees& agrees = {},
                                       LedgerRange nearby = {});
  // How many ledgers are so few bytes that they are worth fetching in case they are needed.
  [[nodiscard]] std::uint32_t cheap_count() const { return pages_.count_in(256 << 10); }
  // The first few, from `first` on, in which the contract has an event. Empty if the server cannot
  // say.
  std::vector<std::uint32_t> ledgers_with_events(const std::string& contract, std::uint32_t first);

  // Asks, in as few requests as it can, for those not yet known as of ledger `not_before`.
  void fetch_entries(const std::vector<Bytes>& keys, std::uint32_t not_before);
  const FetchedEntry& entry(const Bytes& key, std::uint32_t not_before);
  // A code entry that was fetched in some earlier run.
  std::optional<Bytes> kept_code(const Bytes& key);

 private:
  std::shared_ptr<const Ledger> held(std::uint32_t sequence);
  std::shared_ptr<const Ledger> decoded(std::uint32_t sequence, ByteView bytes);
  void hold(std::shared_ptr<const Ledger> ledger, ByteView bytes);
  void fetch_ledgers(LedgerRange range);
  void fetch_batch(const std::vector<Bytes>& keys, std::uint32_t not_before);
  std::string cache_name(const std::string& item);

  FetchOptions options_;
  Connection connection_;
  Network network_;
  LedgerPages pages_;
  // Decoded, one of mainnet's ledgers takes thirty times as much, so only the latest few stay so.
  std::map<std::uint32_t, Bytes> compressed_;
  std::map<std::uint32_t, std::shared_ptr<const Ledger>> decoded_;
  std::size_t decoded_bytes_ = 0;
  bool has_events_ = true;
  std::map<Bytes, FetchedEntry> entries_;

  std::uint32_t oldest_in_window_ = 0;
  std::uint32_t too_old_ = 0;  // The latest ledger that was refused for its age.
};

}  // namespace soroprof
