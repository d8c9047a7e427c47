// A call that the network applied, rebuilt as stellar-core handed it to the host.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/host/call_input.h"
#include "ledger/history/ledger_state.h"
#include "ledger/view/ledger_view.h"
#include "ledger/view/settings_layers.h"
#include "ledger/view/wasm_folder.h"

namespace soroprof {

// A fact about a footprint entry that no source showed, with the values that it may have had. The
// call's Invocation is built with the first of those options.
struct UnknownEntry {
  struct Option {
    std::string meaning;
    std::function<void(LedgerEntry&)> apply;
    // Contracts can see neither TTLs nor how code was parsed, so most options change only the cost.
    bool changes_result = false;
  };

  std::size_t entry = 0;
  std::vector<Option> options;
  bool missing = false;  // No source showed its value, so it is tried as absent or as it was later.
};

struct PastCall {
  Bytes hash;
  Bytes envelope;
  std::string network;
  Invocation invocation;
  ChainRecord chain;
  std::vector<UnknownEntry> unknowns;
  std::string default_settings;
  Diagnostics notes;
  std::vector<Guess> guessed_settings;  // Settings known only from a later ledger.
  // The call failed on an archived entry, and no source shows which. We guess that it was one of
  // those that have been archived at some time since.
  bool archival_is_guessed = false;
};

// The position of a transaction that the ledger is known to hold. Unless its Soroban operation was
// applied, this throws an Error that says what the transaction is.
std::size_t position_of_call(const Ledger& ledger, ByteView hash);

// What an entry's TTL today says about its TTL at the time of a past call.
struct LaterTtl {
  std::uint32_t live_until = 0;  // 0 if it is archived, or if nothing is known.
  bool unchanged = false;        // It is known to have been the same then.
  bool was_archived = false;     // At some time since.
};

// What a server has shown of an entry that exists today.
struct TtlToday {
  std::uint32_t live_until = 0;
  bool was_restored = false;  // At some time since the call.
};
// `is_read_to_today` says that `state` has looked ahead through every ledger since the call.
LaterTtl later_ttl_of(const Bytes& key, const LedgerState& state, TtlToday today,
                      bool is_read_to_today);

// Where to look for the entries and settings that the ledgers do not show.
struct FallbackSources {
  std::string passphrase;
  SettingsLayers settings;
  bool has_settings_file = false;
  std::shared_ptr<WasmFolder> wasm_folder;
  // These two are asked only about what the ledgers do not show.
  // A rewound entry has a `value_guess` if it is of another time, and is empty if nothing is known.
  std::function<std::optional<LedgerEntry>(const Bytes& key)> rewind;
  std::function<LaterTtl(const Bytes& key, const LedgerState& state)> later_ttl;
  // Says which keys those two may be asked about, so that they can be fetched together.
  std::function<void(const std::vector<Bytes>& keys)> expect;
};

class PastCallBuilder {
 public:
  PastCallBuilder(const LedgerState& state, const FallbackSources& fallbacks)
      : state_(state), fallbacks_(fallbacks), settings_(fallbacks.settings) {}

  // The state must be as that transaction saw it.
  PastCall build(const Ledger& ledger, std::size_t index);
  // A copy of the state as it stands in `ledger`. What the fallbacks refer to must outlive it.
  LedgerView view(const Ledger& ledger);
  [[nodiscard]] std::uint32_t protocol_of(const Ledger& ledger) const {
    return state_.info_for(ledger).protocol;
  }

 private:
  // A call that has the ledger's settings, and nothing of any transaction.
  PastCall blank_call(const Ledger& ledger);

  const LedgerState& state_;
  const FallbackSources& fallbacks_;
  SettingsLayers settings_;
  std::uint64_t settings_revision_ = 0;
};

}  // namespace soroprof
