// The ledger at one moment, past or present, for a call that the network did not apply there.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/host/invocation.h"

namespace soroprof {

struct SeenEntry {
  Bytes entry;                   // Empty when the key has none.
  std::uint32_t live_until = 0;  // Before the moment's ledger if it has expired.
  bool cached = true;            // As in FootprintEntry.
  // What was taken for the entry, or for its TTL, when no source shows it.
  std::string value_guess;
  std::string ttl_guess;
  bool ttl_assumed = false;  // As in FootprintEntry.
};

using FindEntry = std::function<SeenEntry(const Bytes& key)>;

struct Moment {
  LedgerInfo ledger;
  Settings settings;  // With prices that fit the ledger's protocol.
  std::string default_settings;
  std::string network;
  FindEntry find;
  // Says which keys `find` will be asked for, so that they can be fetched together.
  std::function<void(const std::vector<Bytes>&)> expect = [](const std::vector<Bytes>&) {};
  std::vector<std::string> notes;  // For the report.
  // One more, if the entries that have been found so far are not all of one ledger.
  std::function<std::optional<std::string>()> inconsistency = [] { return std::nullopt; };
};

// Gives it another protocol, and the settings in a ConfigUpgradeSet file, where those are given.
void override_moment(Moment& moment, std::optional<std::uint32_t> protocol,
                     const std::optional<Path>& settings);

}  // namespace soroprof
