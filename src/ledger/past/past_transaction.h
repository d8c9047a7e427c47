// A past call, profiled as the network applied it, with the state that lay around it.
#pragma once

#include <functional>
#include <optional>

#include "engine/profiler/profiler.h"
#include "ledger/history/file_history.h"
#include "ledger/history/saved_transaction.h"
#include "ledger/lake/lake_sources.h"
#include "ledger/rpc/lookup.h"

namespace soroprof {

struct PastTransaction {
  ProfiledCall call;
  // The state that the call saw, or that which the earlier ledger `after` left. A saved trace has
  // none.
  std::function<LedgerView(std::optional<std::uint32_t> after)> view;
  bool has_used_settings = false;  // Those that the user gave, for what its source does not show.
};

PastTransaction past_in_files(const Profiler& profiler, const FileSources& sources,
                              const PastCall& call);

// The call is in the last of the ledgers that are `needed`. It reads others around them as it must.
PastTransaction past_in_lake(const Profiler& profiler, const LakeSources& lake, ByteView hash,
                             LedgerRange needed);

// It searches no further than it takes to reproduce the call. Of `files`, the settings, the state
// and the Wasm folder fill in for what the server cannot show.
PastTransaction past_on_network(const Profiler& profiler, const FoundTransaction& found,
                                const FileSources& files);

// With a server, that supplies the transaction's ledger, or if it no longer has that, its entries.
// `protocol` is for a file that does not say.
PastTransaction past_as_saved(const Profiler& profiler, SavedTransaction saved,
                              const FileSources& files, std::optional<std::uint32_t> protocol,
                              const std::shared_ptr<LiveNetwork>& server);

}  // namespace soroprof
