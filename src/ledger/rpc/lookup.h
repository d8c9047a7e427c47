// Finds a transaction by its hash, on the first of some networks that has it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ledger/rpc/live_network.h"

namespace soroprof {

struct FoundTransaction {
  std::shared_ptr<LiveNetwork> network;
  std::shared_ptr<const Ledger> ledger;
  std::size_t position = 0;
  bool on_first_network = true;
};

// With `sequence` it looks in that ledger, and not in the server's index. Throws an Error with the
// likely causes if it is not found, and one that says what it is if it is no host call.
FoundTransaction find_transaction(const std::vector<Network>& networks, const FetchOptions& options,
                                  ByteView hash, std::optional<std::uint32_t> sequence);

}  // namespace soroprof
