// A network's transactions, ledgers and entries, each fetched once. Nothing is ever submitted.
#pragma once

#include <map>
#include <vector>

#include "state/history/ledger.h"
#include "state/rpc/connection.h"
#include "state/rpc/disk_cache.h"
#include "state/rpc/replies.h"

namespace soroprof {

struct FetchOptions {
  Duration timeout = std::chrono::seconds(30);
  DiskCache cache;
  // How far to search for past state: this many ledgers on each side of the transaction, and as
  // many again on the way back from today.
  std::uint32_t search_ledgers = 100;
  bool tells_of_rewinding = true;
};

struct LedgerRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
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
  // Null if no server has it. Others in `nearby` come in the same request, if it takes one.
  const Ledger* ledger(std::uint32_t sequence, const Agrees& agrees = {}, LedgerRange nearby = {});

  // Asks, in as few requests as it can, for those not yet known as of ledger `not_before`.
  void fetch_entries(const std::vector<Bytes>& keys, std::uint32_t not_before);
  const FetchedEntry& entry(const Bytes& key, std::uint32_t not_before);
  // A code entry that was fetched in some earlier run.
  std::optional<Bytes> kept_code(const Bytes& key);

 private:
  [[nodiscard]] std::uint32_t page_size() const;
  void fetch_ledgers(LedgerRange range);
  void fetch_batch(const std::vector<Bytes>& keys, std::uint32_t not_before);
  std::string cache_name(const std::string& item);

  FetchOptions options_;
  Connection connection_;
  Network network_;
  std::map<std::uint32_t, Ledger> ledgers_;
  std::map<Bytes, FetchedEntry> entries_;
  std::size_t largest_ledger_ = 0;  // In bytes.
  std::uint32_t oldest_in_window_ = 0;
  std::uint32_t too_old_ = 0;  // The latest ledger that was refused for its age.
};

}  // namespace soroprof
