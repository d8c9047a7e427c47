// A server's ledgers, page after page, all of one chain. It waits for a server that is behind.
#pragma once

#include <deque>

#include "ledger/rpc/known_chain.h"
#include "ledger/rpc/rpc_client.h"

namespace soroprof {

// The server no longer has a ledger.
struct LedgerTooOld : Error {
  using Error::Error;
};

// Sleeps, and calls `meanwhile` every half second or so. It throws Cancelled if the task is.
void pause_for(Duration time, const std::function<void()>& meanwhile = {});

class LedgerStream : public RpcClient {
 public:
  struct Waiting {
    bool has_no_end = false;  // Otherwise it gives up after the time of one request.
    std::function<void()> meanwhile;
  };

  LedgerStream(const Network& network, FetchOptions options, Waiting waiting);

  KnownChain& chain() { return chain_; }

  // Asks the server which ledgers it keeps. One with an archive has earlier ones too.
  LedgerRange window();
  // The latest ledger that any answer has mentioned.
  [[nodiscard]] std::uint32_t latest_known() const { return latest_; }
  bool has_closed(std::uint32_t sequence);

  // Throws NetworkReset if the server is on another chain. Returns true if it is proved to be on
  // the same one, by a ledger that both we and it know.
  bool check_chain();

  // Fetches the whole range, or as much of its start as fits in a page. Throws LedgerTooOld.
  std::deque<Ledger> page(LedgerRange range);
  // Empty if it is too old.
  std::optional<Ledger> ledger_if_kept(std::uint32_t sequence);
  // Waits until `is_served`, which asks the server about that closed ledger, returns true.
  void wait_for(std::uint32_t sequence, const std::function<bool()>& is_served);

 private:
  std::optional<Declined> fetch(LedgerRange range, std::deque<Ledger>& ledgers);
  std::optional<Declined> fetch_unless_too_old(LedgerRange range, std::deque<Ledger>& ledgers);

  Waiting waiting_;
  KnownChain chain_;
  std::uint32_t latest_ = 0;
};

}  // namespace soroprof
