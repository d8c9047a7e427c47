// Tries again to replay the stored calls that have no profile, if this run has another server,
// other hosts or other files than the run that last tried them.
#pragma once

#include "ledger/rpc/ledger_feed.h"
#include "monitor/ingest/ingester.h"

namespace soroprof {

class SecondTry {
 public:
  struct Scope {
    LedgerRange range;
    // How many ledgers to read before a call's own, for the entries that they show.
    std::uint32_t lead = 0;
    StoredId inputs = 0;  // What StoredCall calls `tried`.
  };

  // It lists the calls now, so it does not see those that other workers store later.
  SecondTry(Ingester& ingester, LedgerStream& stream, const FallbackSources& fallbacks,
            Scope scope);

  [[nodiscard]] bool is_done() const { return by_ledger_.empty(); }
  void read_next_ledger();
  // Marks the calls as tried. Call it in the transaction that stores what has been read.
  void note_tried();
  // Call this once that transaction has been committed.
  void forget_tried() { tried_.clear(); }

 private:
  void find_calls();

  Ingester& ingester_;
  LedgerStream& stream_;
  LedgerFeed feed_;
  Scope scope_;
  std::map<std::uint32_t, std::multimap<Bytes, StoredId>> by_ledger_;  // And then by hash.
  std::vector<StoredId> tried_;
  std::uint32_t next_;
};

}  // namespace soroprof
