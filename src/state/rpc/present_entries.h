// The entries that one run has read from a server, which answers each request from its latest
// ledger.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "state/rpc/live_network.h"

namespace soroprof {

class PresentEntries {
 public:
  PresentEntries(std::shared_ptr<LiveNetwork> network, std::uint32_t first_ledger)
      : network_(std::move(network)), first_ledger_(first_ledger) {}

  // A key always gives what it gave first.
  const FetchedEntry& find(const Bytes& key);
  // A note for the report, unless some one ledger held all that has been found.
  std::optional<Diagnostic> inconsistency();

 private:
  std::shared_ptr<LiveNetwork> network_;
  std::uint32_t first_ledger_;
  std::map<Bytes, FetchedEntry> found_;
};

}  // namespace soroprof
