// What stellar-core does to a transaction's accounts before its call runs: see processFeeSeqNum and
// commonPreApply in its TransactionFrame.cpp, and preParallelApply for a fee bump.
#pragma once

#include "engine/host/call_input.h"
#include "ledger/history/ledger.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

// stellar-core refuses a transaction that declares more.
inline constexpr std::int64_t max_resource_fee = std::int64_t{1} << 50;

// What a network that is not busy takes beyond the resource fee.
std::int64_t least_inclusion_fee(const std::vector<EnvelopeTerms>& terms);

// The same ledger, as that transaction's call finds it. The payer has paid the declared resource
// fee and the least inclusion fee, the source has used the sequence number, and the signers that
// stood for this very transaction are gone. A payer that has too little is left in debt, so that
// Payer can still tell what a smaller fee would leave.
LedgerView before_call(LedgerView view, const Envelope& envelope);

// A call can see the balance of the account that pays for it, and so can depend on its own fee.
class Payer {
 public:
  // A local call has no payer.
  explicit Payer(const CallInput& input);

  [[nodiscard]] bool is_seen_by(const Invocation& call) const {
    return !call.entry_at(key_).empty();
  }
  // Each is as it would be had the payer paid `more` stroops, which may be negative.
  [[nodiscard]] LedgerEntry paying(LedgerEntry entry, std::int64_t more) const;
  [[nodiscard]] Invocation paying(Invocation call, std::int64_t more) const;

 private:
  Bytes key_;
};

// The resource fee that a call's entries show as paid.
std::int64_t resource_fee_taken(const Declared& declared);

}  // namespace soroprof
