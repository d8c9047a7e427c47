// Past calls from ledger files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ledger/history/past_call.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

// Adds a server's entries to the fallbacks, for a chain of ledgers that starts at `first`.
using SupplyEntries = std::function<void(FallbackSources& fallbacks, const LedgerHeader& first)>;

struct FileSources {
  std::vector<Path> ledgers;
  // The network's passphrase is the first of these that fits the ledgers.
  std::vector<std::string> passphrases;
  std::optional<Path> settings;
  std::optional<Path> state;
  std::optional<Path> wasm_folder;
  SupplyEntries server;

  // These two are for ledgers that were fetched: which to read, and the folder that holds them.
  std::optional<LedgerRange> range;
  std::shared_ptr<ScratchFolder> scratch;

  // It is empty if no state was given.
  [[nodiscard]] Snapshot snapshot() const { return state ? read_snapshot(*state) : Snapshot(); }
};

// Of `files` it uses only the settings and the Wasm folder. The settings in `snapshot` are used
// too, but those of a settings file override them.
FallbackSources fallbacks_from(const FileSources& files, const std::string& passphrase,
                               const Snapshot& snapshot = {});
// Gives `state` the snapshot's other entries, for the keys of which it knows nothing yet.
void assume_snapshot(LedgerState& state, const Snapshot& snapshot);

struct FoundCall {
  PastCall call;
  Path file;
  std::size_t other_chains = 0;  // How many others hold a transaction with the same hash.
};

FoundCall find_call(const FileSources& sources, ByteView hash);

// The state that the same call saw, or that which the earlier ledger `after` left.
LedgerView find_view(const FileSources& sources, ByteView hash, std::optional<std::uint32_t> after);

// Visits the host calls, chain by chain. `unsupported` gets the protocol of each that has no host.
void for_each_call(const FileSources& sources, const std::function<void(FoundCall)>& visit,
                   const std::function<void(std::uint32_t)>& unsupported,
                   const WantsCall& wants = every_call);

}  // namespace soroprof
