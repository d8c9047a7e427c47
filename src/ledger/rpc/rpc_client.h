// A network's transactions and ledgers, as its RPC servers give them. LiveNetwork keeps what it
// fetches, and LedgerStream reads on in order.
#pragma once

#include "base/disk_cache.h"
#include "ledger/history/ledger.h"
#include "ledger/rpc/connection.h"
#include "ledger/rpc/replies.h"

namespace soroprof {

struct FetchOptions {
  Duration timeout = std::chrono::seconds(30);
  DiskCache cache;
  // How far to search for past state: this many ledgers on each side of the transaction, and as
  // many again on the way back from today.
  std::uint32_t search_ledgers = 100;
  bool tells_of_rewinding = true;
  std::shared_ptr<DownloadMeter> download = std::make_shared<DownloadMeter>();
  // A cheaper source of ledgers than the server, such as a lake.
  std::function<std::optional<Bytes>(std::uint32_t)> other_ledgers;
  // Called when the server refuses a ledger. It may wait, and `fetch` it again.
  std::function<void(std::uint32_t, const std::function<bool()>& fetch)> when_refused;
};

class RpcClient {
 public:
  RpcClient(const Network& network, FetchOptions options);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] const FetchOptions& options() const { return options_; }
  [[nodiscard]] std::string label() const { return connection_.label(); }
  const std::string& passphrase() { return connection_.passphrase(); }
  // What a report calls the network.
  std::string name();

  TransactionReply transaction(ByteView hash);
  // How many ledgers fit in a page of that many bytes and in the server's limits, but at least 1.
  [[nodiscard]] std::uint32_t ledgers_in(std::uint64_t bytes) const;

 protected:
  // Fetches the whole range or just its start, and gives the page to `read`, which may throw
  // Malformed to have it asked for again. Returns the refusal if no server has the first ledger.
  std::optional<Declined> fetch_page(LedgerRange range,
                                     const std::function<void(const LedgersReply&)>& read);
  // Throws Malformed unless the bytes are that ledger of this network.
  Ledger decoded(std::uint32_t sequence, ByteView bytes);
  // The size of the largest ledger so far, in base64.
  [[nodiscard]] std::size_t ledger_size() const { return largest_ / 3 * 4; }

  Network network_;
  FetchOptions options_;
  Connection connection_;
  std::uint32_t oldest_in_window_ = 0;  // As of the server's last answer.

 private:
  std::size_t largest_ = 0;
  std::uint32_t most_in_page_ = 100;  // What the server allows.
  std::uint32_t most_in_time_ = 100;  // What it has lately sent without timing out.
};

}  // namespace soroprof
