// What stellar-core checks of a transaction before it takes it, beyond the resources that it
// declares: see commonValid in its TransactionFrame.cpp and FeeBumpTransactionFrame.cpp.
// docs/debug-a-transaction.md lists these checks.
#pragma once

#include <string>

#include "ledger/history/ledger.h"
#include "ledger/simulation/signatures.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

// Each refusal is "stellar-core refuses it, because …", or empty if the envelope and the state show
// no reason to.
class EnvelopeChecker {
 public:
  // `view` is the ledger before the transaction has changed it.
  EnvelopeChecker(const Envelope& envelope, const LedgerView& view);

  [[nodiscard]] const SignatureCheck& signatures() const { return signatures_; }
  // What a busy network may take of its fee, beyond the resource fee and the least inclusion fee.
  [[nodiscard]] std::int64_t spare_bid() const;
  [[nodiscard]] std::string refusal() const;
  // The refusal that it would get with that footprint and that resource fee, once signed afresh.
  [[nodiscard]] std::string refusal_with(const std::vector<Bytes>& keys,
                                         std::int64_t resource_fee) const;

 private:
  // An objection that stands whatever footprint, resources and fee it declares.
  [[nodiscard]] std::string lasting_objection() const;
  [[nodiscard]] std::string check_balance(std::int64_t fee) const;
  [[nodiscard]] std::string check_freeze(std::vector<Bytes> keys, ByteView hash) const;

  const Envelope& envelope_;
  const LedgerView& view_;
  std::vector<EnvelopeTerms> terms_;
  std::vector<Bytes> account_keys_;  // Of the source, the payer and the operation's source.
  SignatureCheck signatures_;
};

}  // namespace soroprof
