// A server's ledgers in order, with the state that their calls saw. The state is kept current from
// the ledgers themselves, so the server is asked only about entries that they have never shown.
#pragma once

#include <deque>
#include <map>
#include <memory>

#include "ledger/history/past_call.h"
#include "ledger/rpc/ledger_stream.h"
#include "ledger/rpc/live_network.h"

namespace soroprof {

class LedgerFeed {
 public:
  // `fallbacks` fill in for what the server lacks.
  LedgerFeed(LedgerStream& stream, const FallbackSources& fallbacks);
  LedgerFeed(const LedgerFeed&) = delete;
  LedgerFeed& operator=(const LedgerFeed&) = delete;

  struct Calls {
    WantsCall wants;
    std::function<void(PastCall)> take;
  };
  // Hands over the calls of a ledger that has closed. It fetches ahead, though not past `last`.
  // Throws LedgerTooOld or NetworkReset.
  LedgerHeader read(std::uint32_t sequence, std::uint32_t last, const Calls& calls);

 private:
  void start_at(std::uint32_t sequence);
  void fetch_page(LedgerRange range);
  void fetch_entries(const std::vector<Bytes>& keys, std::uint32_t sequence);
  void learn_unseen(const Ledger& ledger, const Calls& calls);
  void learn(const std::vector<Bytes>& keys, const LedgerHeader& ledger);
  [[nodiscard]] std::optional<LedgerEntry> rewound(const Bytes& key) const;
  [[nodiscard]] LaterTtl later_ttl(const Bytes& key, const LedgerState& state) const;

  // What the server said of a key, and what that shows of its past.
  struct Fetched {
    std::optional<LedgerEntry> past;
    std::optional<TtlToday> ttl;  // Empty if the key has no entry today.
    std::uint32_t as_of = 0;
  };

  LedgerStream& stream_;
  FetchOptions options_;
  FallbackSources given_;

  // These are reset whenever a ledger is asked for out of order.
  LedgerState state_;
  FallbackSources fallbacks_;
  std::optional<PastCallBuilder> builder_;
  std::map<Bytes, Fetched> fetched_;
  std::unique_ptr<LiveNetwork> entries_;  // It keeps all it reads, so each page has a new one.
  std::deque<Ledger> ahead_;
  std::uint32_t started_at_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t seen_through_ = 0;
  std::uint32_t entries_as_of_ = 0;
};

}  // namespace soroprof
