// A call that the network applied, rebuilt as stellar-core handed it to the host.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ledger/settings_layers.h"
#include "ledger/state.h"

namespace soroprof {

// Something about a footprint entry that no source showed. The Invocation has the first option.
struct Doubt {
  struct Option {
    std::string meaning;
    std::function<void(FootprintEntry&)> apply;
  };

  std::size_t entry = 0;
  std::vector<Option> options;
  bool missing = false;  // The entry itself was never shown, so it is tried as absent.
};

struct PastCall {
  Bytes hash;
  Bytes envelope;
  std::string passphrase;
  Invocation invocation;
  ChainRecord chain;
  std::vector<Doubt> doubts;
  std::vector<std::string>
      archived;  // Entries that had expired, and that it did not offer to restore.
  std::string default_settings;
};

// Throws an Error that says what the transaction is, unless it is a host call that we can replay.
void require_host_call(const Ledger& ledger, const Transaction& transaction);

// What fills in for the ledgers.
struct Supplies {
  std::string passphrase;
  SettingsLayers settings;
  std::function<std::optional<Bytes>(ByteView hash)> find_wasm;
};

class PastCallBuilder {
 public:
  PastCallBuilder(const LedgerState& state, const Supplies& supplies)
      : state_(state), supplies_(supplies), settings_(supplies.settings) {}

  // The state must be as that transaction saw it.
  PastCall build(const Ledger& ledger, std::size_t index);
  [[nodiscard]] std::uint32_t protocol_of(const Ledger& ledger) const {
    return state_.info_for(ledger).protocol;
  }

 private:
  const LedgerState& state_;
  const Supplies& supplies_;
  SettingsLayers settings_;
  std::uint64_t settings_revision_ = 0;
};

}  // namespace soroprof
