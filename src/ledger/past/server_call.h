// A past call on a live network. Its state starts from its own ledger and the one before. Entries
// that those do not show are rewound from today's, and more ledgers are read only when asked.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "ledger/history/file_history.h"
#include "ledger/past/past_transaction.h"
#include "ledger/rpc/rewind.h"

namespace soroprof {

class ServerCall : public RecordedCall {
 public:
  // The settings, state and Wasm folder of `files` fill in for what the server cannot show.
  ServerCall(std::shared_ptr<LiveNetwork> network, std::shared_ptr<const Ledger> ledger,
             std::size_t position, const FileSources& files);

  const PastCall& rebuilt() override;
  LedgerView view(std::optional<std::uint32_t> after) override {
    return after ? view_after(*after) : view_in(*ledger_, position_);
  }
  // From now on it rewinds entries all the way, and takes no code from the cache.
  bool try_harder() override { return std::exchange(effort_, Effort::thorough) == Effort::quick; }
  bool search_further() override;

 private:
  // The state as `ledger` opened, or as its call at `position` saw it.
  [[nodiscard]] LedgerState state_in(const Ledger& ledger,
                                     std::optional<std::size_t> position) const;
  LedgerView view_in(const Ledger& ledger, std::optional<std::size_t> position);
  LedgerView view_after(std::uint32_t sequence);
  void extend_forward(std::uint32_t last);
  void extend_backward(std::uint32_t first, bool keeps_all = false);
  [[nodiscard]] std::shared_ptr<const Ledger> needed_of(std::shared_ptr<const Ledger> ledger) const;
  void report_progress() const;
  bool may_have_expired(const Bytes& key, const LedgerView& view);
  [[nodiscard]] bool was_evicted_unseen(const Bytes& key, const LedgerView& view) const;
  void fetch_entries(const Transaction& transaction);
  FallbackSources fallbacks_for(const LedgerState& state, Effort effort);
  std::optional<LedgerEntry> rewind(const Bytes& key, Effort effort);
  LaterTtl later_ttl(const Bytes& key, const LedgerState& state);

  std::shared_ptr<LiveNetwork> network_;
  std::shared_ptr<const Ledger> ledger_;
  std::size_t position_;
  std::uint32_t sequence_;
  FallbackSources fallbacks_;
  Snapshot snapshot_;
  Rewinder rewinder_;
  Effort effort_ = Effort::quick;
  // Consecutive ledgers. Those within `first_reach` of ours are whole, because a what-if may read
  // any key. The others keep only their changes to `keys_`.
  std::deque<std::shared_ptr<const Ledger>> window_;
  std::set<Bytes> keys_;
  std::map<Bytes, Bytes> kept_code_;
  std::vector<Guess> guessed_settings_;
  PastCall call_;
};

}  // namespace soroprof
