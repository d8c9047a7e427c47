// The state around one past ledger of a live network. It starts from that ledger and the one
// before, rewinds what they do not show, and reads further on either side when asked.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "state/history/past_call.h"
#include "state/ledger/snapshot.h"
#include "state/rpc/rewind.h"

namespace soroprof {

class PastState : public std::enable_shared_from_this<PastState> {
 public:
  // `snapshot` stands in for entries that cannot be found.
  PastState(std::shared_ptr<LiveNetwork> network, const Ledger& ledger, FallbackSources fallbacks,
            Snapshot snapshot);

  // The ledger's host call at that position.
  PastCall call(std::size_t position);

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
  void extend_backward(std::uint32_t first);
  void report_progress() const;
  bool may_have_expired(const Bytes& key, const LedgerView& view);
  [[nodiscard]] bool was_evicted_unseen(const Bytes& key, const LedgerView& view) const;
  void fetch_entries(const Transaction& transaction);
  FallbackSources fallbacks_for(const LedgerState& state, std::uint32_t rewind_steps);
  std::optional<LedgerEntry> rewind(const Bytes& key, std::uint32_t steps);
  std::optional<LaterTtl> later_ttl(const Bytes& key, const LedgerState& state);

  std::shared_ptr<LiveNetwork> network_;
  const Ledger& ledger_;
  std::uint32_t sequence_;
  FallbackSources fallbacks_;
  Snapshot snapshot_;
  Rewinder rewinder_;
  std::deque<const Ledger*> window_;  // Consecutive.
  std::uint32_t reach_ = 0;           // How far it has been asked to go on each side.
  std::map<Bytes, Bytes> kept_code_;
  std::vector<Guess> guessed_settings_;
};

}  // namespace soroprof
