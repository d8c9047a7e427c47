// Past calls from ledger files.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ledger/history/past_call.h"
#include "ledger/view/snapshot.h"

namespace soroprof {

// Fills in for the ledgers of one chain, which starts at `first`.
using SupplyEntries = std::function<void(FallbackSources& fallbacks, const LedgerHeader& first)>;

struct FileSources {
  std::vector<Path> ledgers;
  // The network's passphrase is the first of these that fits the ledgers.
  std::vector<std::string> passphrases;
  std::optional<Path> settings;
  std::optional<Path> state;
  std::optional<Path> wasm_folder;
  SupplyEntries server;

  // For ledgers that were fetched: those to read, and the folder that they are in for now.
  std::optional<LedgerRange> range;
  std::shared_ptr<ScratchFolder> scratch;

  // It is empty if no state was given.
  [[nodiscard]] Snapshot snapshot() const { return state ? read_snapshot(*state) : Snapshot(); }
};

// It uses only the settings and the Wasm folder of `files`.
FallbackSources fallbacks_from(const FileSources& files, const std::string& passphrase);

// The same, but it also moves the settings out of `snapshot`. A settings file overrides those.
FallbackSources fallbacks_with(Snapshot& snapshot, const FileSources& files,
                               const std::string& passphrase);
// Gives `state` the snapshot's entries for the keys of which it knows nothing yet.
void assume_snapshot(LedgerState& state, const Snapshot& snapshot);

struct FoundCall {
  PastCall call;
  Path file;
  std::size_t other_chains = 0;  // That hold a transaction with the same hash.
};

FoundCall find_call(const FileSources& sources, ByteView hash);

// The state that the same call saw, or that which the earlier ledger `after` left.
LedgerView find_view(const FileSources& sources, ByteView hash, std::optional<std::uint32_t> after);

// Visits the host calls, chain by chain. `unsupported` gets the protocol of each that has no host.
void for_each_call(const FileSources& sources, const std::function<void(FoundCall)>& visit,
                   const std::function<void(std::uint32_t)>& unsupported,
                   const WantsCall& wants = every_call);

}  // namespace soroprof
