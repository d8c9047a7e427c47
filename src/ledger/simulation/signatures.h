// Weighs an envelope's signatures as stellar-core's SignatureChecker does. Signing comes after a
// simulation, so signatures that are only absent are counted, and are no fault.
#pragma once

#include <string>

#include "ledger/history/ledger.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

// The SignerKey that stands for the transaction with that hash, and needs no signature.
Bytes one_time_signer(ByteView hash);

// Each text is empty where it does not apply.
struct SignatureCheck {
  std::string unreachable;  // An account's signers weigh too little, even if all of them sign.
  std::string unused;       // It has a signature that stellar-core would refuse it for.
  std::string lacking;      // It has some signatures, and needs more.
  // The size of the fewest signatures that it still needs. Those of a fee bump are left out, since
  // no resource fee is charged on them.
  std::uint32_t bytes_to_come = 0;
};

SignatureCheck check_signatures(const Envelope& envelope, const LedgerView& view);

}  // namespace soroprof
