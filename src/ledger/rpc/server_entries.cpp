#include "ledger/rpc/server_entries.h"

#include "ledger/rpc/rewind.h"
#include "stellar/xdr.h"

namespace soroprof {

// An entry that the files do not show has one value in all of their ledgers, so it is rewound to
// the first.
SupplyEntries entries_of_server(const Network& network, const FetchOptions& options) {
  return [network, options](FallbackSources& fallbacks, const LedgerHeader& first) {
    Network same = network;
    same.passphrase = fallbacks.passphrase;
    const auto server = std::make_shared<LiveNetwork>(same, options);
    const auto rewinder = std::make_shared<Rewinder>(*server, first, 2 * options.search_ledgers);
    const std::uint32_t sequence = first.sequence;
    fallbacks.expect = [=](const std::vector<Bytes>& keys) {
      server->fetch_entries(keys, sequence);
    };
    fallbacks.rewind = [=](const Bytes& key) {
      // Most keys that are absent today never had an entry, and are not worth a search.
      return server->entry(key, sequence).entry.empty() ? std::nullopt
                                                        : rewinder->rewind(key, Effort::thorough);
    };
    fallbacks.later_ttl = [=](const Bytes& key, const LedgerState& state) {
      const FetchedEntry& today = server->entry(key, sequence);
      if (today.entry.empty()) return LaterTtl{};
      return later_ttl_of(key, state, {today.live_until, rewinder->was_restored(key)}, false);
    };
    // A setting is used only if it was rewound for certain, and the user gave none. Otherwise the
    // built-in one of that date is the better guess.
    if (fallbacks.has_settings_file) return;
    fallbacks.expect(setting_keys());
    for (const Bytes& key : setting_keys()) {
      if (const auto past = fallbacks.rewind(key); past && past->value_guess.empty())
        fallbacks.settings.add_entry(past->entry);
    }
  };
}

}  // namespace soroprof
