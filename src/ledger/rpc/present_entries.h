// The entries that one run has read from a server, which answers each request from its latest
// ledger.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "ledger/rpc/live_network.h"

namespace soroprof {

class PresentEntries {
 public:
  PresentEntries(std::shared_ptr<LiveNetwork> network, std::uint32_t first_ledger)
      : network_(std::move(network)), first_ledger_(first_ledger) {}

  // Asked again, it gives the same entry, even if the server has moved on.
  const FetchedEntry& find(const Bytes& key);
  // Throws unless some one ledger held all that has been found. `on_one_ledger` catches that.
  void require_one_ledger();

 private:
  std::shared_ptr<LiveNetwork> network_;
  std::uint32_t first_ledger_;
  std::map<Bytes, FetchedEntry> found_;
};

// Runs `work`, and runs it again if it read entries that no one ledger held, since such a state
// never was. It must connect afresh each time. Throws a SystemError if that keeps happening.
void on_one_ledger(const std::function<void()>& work);

}  // namespace soroprof
