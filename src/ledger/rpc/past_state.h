// The state around one past ledger of a live network. It starts from that ledger and the one
// before, rewinds what they do not show, and reads further on either side when asked.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "ledger/history/past_call.h"
#include "ledger/rpc/rewind.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

class PastState : public std::enable_shared_from_this<PastState> {
 public:
  // `snapshot` stands in for entries that cannot be found.
  PastState(std::shared_ptr<LiveNetwork> network, std::shared_ptr<const Ledger> ledger,
            FallbackSources fallbacks, Snapshot snapshot);

  // The ledger's host call at that position.
  PastCall call(std::size_t position);

  // From now on it rewinds entries all the way, and takes no code from the disk. Returns false if
  // it does so already.
  bool try_harder() { return std::exchange(effort_, Effort::thorough) == Effort::quick; }
  // Reads more ledgers. Returns false when the search is at its end.
  bool search_further();

  // The state that the call at `position` saw, and that which an earlier ledger left for it.
  LedgerView view_before(std::size_t position);
  LedgerView view_after(std::uint32_t sequence, std::size_t position);

 private:
  // As `ledger` opened, or as its call at `position` saw it.
  [[nodiscard]] LedgerState state_in(const Ledger& ledger,
                                     std::optional<std::size_t> position) const;
  LedgerView view_in(const Ledger& ledger, std::optional<std::size_t> position);
  void extend_forward(std::uint32_t last);
  void extend_backward(std::uint32_t first, bool keeps_all = false);
  [[nodiscard]] std::shared_ptr<const Ledger> needed_of(std::shared_ptr<const Ledger> ledger) const;
  void report_progress() const;
  bool may_have_expired(const Bytes& key, const LedgerView& view);
  [[nodiscard]] bool was_evicted_unseen(const Bytes& key, const LedgerView& view) const;
  void fetch_entries(const Transaction& transaction);
  FallbackSources fallbacks_for(const LedgerState& state, Effort effort);
  std::optional<LedgerEntry> rewind(const Bytes& key, Effort effort);
  std::optional<LaterTtl> later_ttl(const Bytes& key, const LedgerState& state);

  std::shared_ptr<LiveNetwork> network_;
  std::shared_ptr<const Ledger> ledger_;
  std::uint32_t sequence_;
  FallbackSources fallbacks_;
  Snapshot snapshot_;
  Rewinder rewinder_;
  Effort effort_ = Effort::quick;
  // Consecutive. Of those far from ours it has only the changes to `keys_`.
  std::deque<std::shared_ptr<const Ledger>> window_;
  std::set<Bytes> keys_;
  std::uint32_t reach_ = 0;  // How far it has been asked to go on each side.
  std::map<Bytes, Bytes> kept_code_;
  std::vector<Guess> guessed_settings_;
};

}  // namespace soroprof
