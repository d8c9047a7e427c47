// A saved transaction that has all that the chain recorded of it, as a reply to getTransaction has.
#pragma once

#include <optional>

#include "ledger/history/file_history.h"
#include "ledger/history/held_transaction.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

struct SavedTransaction {
  Ledger ledger;  // With just that transaction. Its protocol is 0 if the file does not say.
  std::string passphrase;
  Snapshot later;  // The entries that came with it, which are from after the call.
};

// Its network is the first of `passphrases` on which it has the hash that the file gives.
SavedTransaction saved_transaction(const HeldTransaction& held,
                                   const std::vector<std::string>& passphrases);

// The protocols that it can have run on, the likeliest first. `chosen` is the user's, and counts
// only if the file gives none.
std::vector<std::uint32_t> possible_protocols(const SavedTransaction& saved,
                                              std::optional<std::uint32_t> chosen,
                                              const Snapshot& state);

// The call, and the state that it saw, from the file and from `files` alone.
std::pair<PastCall, LedgerView> rebuild_call(const SavedTransaction& saved,
                                             const FileSources& files, const Snapshot& state);

}  // namespace soroprof
