// A server's ledgers, page after page, all of one chain. It waits for a server that is behind.
#pragma once

#include <deque>

#include "ledger/rpc/known_chain.h"
#include "ledger/rpc/live_network.h"

namespace soroprof {

// The server no longer has a ledger.
struct LedgerTooOld : Error {
  using Error::Error;
};

// Sleeps, and calls `meanwhile` every half second or so. It throws Cancelled if the task is.
void pause_for(Duration time, const std::function<void()>& meanwhile = {});

class LedgerStream {
 public:
  struct Waiting {
    bool has_no_end = false;  // Otherwise it gives up after the time of one request.
    std::function<void()> meanwhile;
  };

  LedgerStream(const Network& network, FetchOptions options, Waiting waiting);

  [[nodiscard]] const Network& network() const { return network_; }
  [[nodiscard]] const FetchOptions& options() const { return options_; }
  [[nodiscard]] std::string label() const { return connection_.label(); }
  const std::string& passphrase() { return connection_.passphrase(); }
  KnownChain& chain() { return chain_; }

  // Asks the server which ledgers it keeps. One with an archive has earlier ones too.
  LedgerRange window();
  // The highest that any answer has named.
  [[nodiscard]] std::uint32_t latest_known() const { return latest_; }
  bool has_closed(std::uint32_t sequence);

  // Throws NetworkReset if the server is on another chain. Returns whether a ledger that both know
  // has shown it to be on the same.
  bool check_chain();

  // The start of the range, or all of it. Throws LedgerTooOld.
  std::deque<Ledger> page(LedgerRange range);
  // Empty if it is too old.
  std::optional<Ledger> ledger_if_kept(std::uint32_t sequence);
  // Returns once `is_served`, which asks the server for something of a ledger that has closed.
  void wait_for(std::uint32_t sequence, const std::function<bool()>& is_served);

 private:
  std::optional<Declined> fetch(LedgerRange range, std::deque<Ledger>& ledgers);
  std::optional<Declined> fetch_unless_too_old(LedgerRange range, std::deque<Ledger>& ledgers);

  Network network_;
  FetchOptions options_;
  Waiting waiting_;
  Connection connection_;
  KnownChain chain_;
  LedgerPages pages_;
  std::uint32_t latest_ = 0;
};

}  // namespace soroprof
