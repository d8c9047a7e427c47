// What a steady call does to the TTLs of the keys that it always uses, worked out with no host.
#pragma once

#include "analysis/forecast/aging_ledger.h"
#include "analysis/forecast/receipts.h"
#include "analysis/forecast/ttl_table.h"
#include "analysis/ttl_rules.h"

namespace soroprof {

class TtlModel {
 public:
  // What the call would do at one moment.
  struct Effect {
    std::optional<ReceiptId> extensions;
    // These are last ledgers. Until the first, no later call extends anything. After the second, an
    // entry that nobody keeps alive has expired.
    std::uint32_t quiet_until = UINT32_MAX;
    std::uint32_t live_until = UINT32_MAX;
    bool finds_expired = false;
  };

  // `hints` is as for ttl_rules_of, and gets this call's rules. The last two must outlive it.
  TtlModel(const MadeCall& call, const std::set<Bytes>& fixed_keys, std::size_t row,
           AgingLedger& ledger, std::vector<TtlRule>& hints, Receipts& receipts, TtlTable& table);

  // Whether a later call still extends the same keys as far.
  [[nodiscard]] bool holds_for(const MadeCall& call) const;

  // `apply` makes the extensions that `effect_at` has just found.
  Effect effect_at(std::uint32_t now, LocalLedger& ledger);
  void apply(std::uint32_t now, AgingLedger& ledger);

 private:
  struct Watched {
    std::size_t slot = 0;
    std::optional<TtlRule> rule;
    bool is_kept = false;  // By upkeep.
  };

  ReceiptId receipt_for_added();

  Receipts& receipts_;
  TtlTable& table_;
  std::set<Bytes> keys_;
  std::map<Bytes, std::uint32_t> extensions_;
  std::vector<Watched> watched_;
  Pricing extending_;                 // Of the call when it extends all that it can.
  std::vector<std::uint32_t> added_;  // To each watched key.
  std::map<std::vector<std::uint32_t>, ReceiptId> known_;
};

}  // namespace soroprof
