// From protocol 26 the validators can freeze keys, and exempt single transactions from that
// (CAP-77). Both lists are settings in the ledger.
#pragma once

#include <optional>
#include <vector>

#include "ledger/view/ledger_view.h"

namespace soroprof {

// The keys of those two settings, if that protocol has them.
std::vector<Bytes> freeze_setting_keys(std::uint32_t protocol);

// The first of `keys` that the transaction with that hash may not use.
std::optional<Bytes> first_frozen(const std::vector<Bytes>& keys, ByteView transaction_hash,
                                  const LedgerView& view);

}  // namespace soroprof
