// What stellar-core checks of a transaction before it takes it, beyond the resources that it
// declares. docs/failures.md lists these checks, and those that are not made.
#pragma once

#include <string>

#include "state/history/ledger.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

// "stellar-core refuses it, because …", or empty if the envelope and the state show no reason to.
std::string check_envelope(const Envelope& envelope, const LedgerView& view);

// Why the signatures that it has so far would not do. Signing comes after a simulation, and after
// any change that it leads to, so this is no part of a verdict.
std::string check_signatures(const Envelope& envelope, const LedgerView& view);

}  // namespace soroprof
