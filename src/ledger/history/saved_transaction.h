// One transaction as people save it: a server's reply to getTransaction, or a fixture of Erst's.
#pragma once

#include <optional>

#include "base/json_fwd.h"
#include "ledger/history/file_history.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

struct SavedTransaction {
  Ledger ledger;  // With just that transaction. Its protocol is 0 if the file does not say.
  std::string passphrase;
  Snapshot later;  // The entries that came with it, which are from after the call.
};

bool is_saved_transaction(const Json& file);

// Its network is the first of `passphrases` on which it has the hash that the file gives.
SavedTransaction read_saved_transaction(const Json& file, const Path& path,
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
