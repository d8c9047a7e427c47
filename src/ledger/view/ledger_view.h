// The ledger as a call finds it, whether that comes from a snapshot, from ledger files or from a
// server.
#pragma once

#include "base/bytes.h"
#include "base/files.h"
#include "engine/host/call_input.h"
#include "engine/host/host_files.h"
#include "ledger/view/default_settings.h"

namespace soroprof {

struct LedgerView {
  LedgerInfo ledger;
  Settings settings;  // With a price for each cost type of the ledger's protocol.
  std::string default_settings;
  std::string network;
  FindEntry find;
  bool is_snapshot = false;
  std::uint32_t risk_ledgers = 0;  // How far ahead to look for risks, which only real state has.
  // Says which keys `find` will be asked for, so that they can be fetched together.
  std::function<void(const std::vector<Bytes>&)> expect = [](const std::vector<Bytes>&) {};
  Diagnostics notes;
  // Throws if the entries that have been found so far are not all of one ledger.
  std::function<void()> require_one_ledger = [] {};
  // The address that a name already has on that network, if any.
  std::function<std::optional<std::string>(const std::string&)> known_address;
};

// What the user has set, in place of what a source says or leaves out.
struct LedgerOptions {
  std::optional<std::uint32_t> protocol;
  std::optional<Path> settings;
  std::optional<Path> state;
  std::optional<Path> wasm_folder;        // For code that the state lacks.
  std::optional<std::string> passphrase;  // For a state that does not say what network it is of.
  std::optional<std::uint64_t> timestamp;
  std::optional<Path> overrides;  // Entries to try in place of the ledger's.
  std::optional<std::uint32_t> assumed_ttl;
  std::uint32_t risk_ledgers = 100;
  // Built-in settings to use in place of those for the ledger's protocol and date.
  const DefaultSettings* defaults = nullptr;
};

enum class SnapshotUse : std::uint8_t {
  local_call,   // It runs at mainnet's protocol and prices.
  test,         // The same, but with no notes on the snapshot's time or protocol.
  transaction,  // It was made for the snapshot's own network and protocol.
};

// A ledger of mainnet's that holds nothing.
LedgerInfo empty_ledger(std::uint32_t protocol = default_protocol);

// A key that the snapshot lacks has no entry. With no snapshot, the ledger is empty.
LedgerView snapshot_view(const LedgerOptions& options = {},
                         SnapshotUse use = SnapshotUse::local_call);

// Gives it the protocol and the settings in `options`, where they have any.
LedgerView overridden(LedgerView view, const LedgerOptions& options);

// The entries under `keys` and the settings, in the layout of `stellar snapshot create`.
std::string snapshot_text(const LedgerView& view, std::set<Bytes> keys);
void save_state(const Path& path, const LedgerView& view, std::set<Bytes> keys);

// A call that is about to be made there, with what a report says of the ledger.
CallInput input_in(const LedgerView& view, const std::string& name, Invocation invocation);

}  // namespace soroprof
