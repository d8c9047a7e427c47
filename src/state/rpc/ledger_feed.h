// A server's ledgers in order, with the state that their calls saw. The state is kept current from
// the ledgers themselves, so the server is asked only about entries that they have never shown.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "state/history/past_call.h"
#include "state/rpc/live_network.h"

namespace soroprof {

class LedgerFeed {
 public:
  // `fallbacks_for` gets the network's passphrase. Its result fills in for what the server lacks.
  LedgerFeed(const Network& network, const FetchOptions& options,
             const std::function<FallbackSources(const std::string&)>& fallbacks_for);
  LedgerFeed(const LedgerFeed&) = delete;
  LedgerFeed& operator=(const LedgerFeed&) = delete;

  const std::string& passphrase() { return connection_.passphrase(); }
  // Asks the server.
  std::uint32_t latest_ledger();
  [[nodiscard]] std::uint32_t latest_known() const { return latest_; }

  struct Calls {
    std::function<bool(const Envelope&)> wants;
    std::function<void(PastCall)> take;
  };
  // Hands over the calls of a ledger that has closed. It fetches ahead, though not past `last`.
  // Throws an Error if the ledger is too old for the server.
  LedgerHeader read(std::uint32_t sequence, std::uint32_t last, const Calls& calls);

 private:
  void start_at(std::uint32_t sequence);
  bool fetch_page(std::uint32_t first, std::uint32_t last);
  void fetch_or_fail(std::uint32_t first, std::uint32_t last);
  void learn_unseen(const Ledger& ledger, const Calls& calls);
  void learn(const std::vector<Bytes>& keys, const LedgerHeader& ledger);
  [[nodiscard]] std::optional<LedgerEntry> rewound(const Bytes& key) const;
  [[nodiscard]] std::optional<LaterTtl> later_ttl(const Bytes& key) const;

  // What the server said of a key, and what that shows of its past.
  struct Fetched {
    std::optional<LedgerEntry> past;
    bool is_absent = false;
    std::uint32_t live_until = 0;
    std::uint32_t as_of = 0;
    bool was_restored = false;
  };

  Network network_;
  FetchOptions options_;
  Connection connection_;
  FallbackSources given_;
  std::uint32_t latest_ = 0;
  LedgerPages pages_;

  // These begin again wherever the reading jumps.
  LedgerState state_;
  FallbackSources fallbacks_;
  std::optional<PastCallBuilder> builder_;
  std::map<Bytes, Fetched> fetched_;
  std::unique_ptr<LiveNetwork> entries_;  // It keeps all that it reads, so it lasts for one page.
  std::deque<Ledger> ahead_;
  std::uint32_t started_at_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t seen_through_ = 0;
  Bytes last_hash_;
};

}  // namespace soroprof
