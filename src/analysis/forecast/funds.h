// Keeps a forecast's callers funded, since nobody calls for a year on their first day's balance.
#pragma once

#include "analysis/forecast/made_call.h"
#include "stellar/renaming.h"
#include "workload/deployment.h"

namespace soroprof {

// Puts back what a committed call took from any account or trustline, and from the `Balance` in a
// token of anyone who authorised it. Returns those keys.
std::set<Bytes> refill(LocalLedger& ledger, const MadeCall& call);

// Whose place a new user takes: the first address among the arguments that is no contract, or else
// the source account.
Address user_of(LocalLedger& ledger, const CallRequest& request);

// Gives the new user a copy of each of those balances that is the old one's.
void copy_funds(LocalLedger& ledger, const std::set<Bytes>& balances, const Renaming& to_new_user);

}  // namespace soroprof
