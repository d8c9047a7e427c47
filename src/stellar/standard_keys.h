// What an asset's contract, and most other tokens, keep in storage.
#pragma once

#include <optional>

#include "stellar/structures.h"

namespace soroprof {

// The ScVal `Balance(holder)`.
Value balance_key(const Address& holder);
// Empty unless that is the ScVal in the LedgerKey.
Address holder_of_balance(ByteView ledger_key);

// Empty unless the entry is the instance of an asset's contract.
std::optional<xdr::Asset> asset_in(ByteView instance_entry);

}  // namespace soroprof
