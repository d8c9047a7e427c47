#include "ledger/rpc/present.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/error.h"
#include "engine/host/host_info.h"
#include "ledger/rpc/present_entries.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

constexpr std::uint64_t seconds_between_ledgers = 5;

// A server has its entries from stellar-core, a little before it has stored their ledger.
const Ledger& newest_ledger(LiveNetwork& network, std::uint32_t latest) {
  constexpr std::uint32_t most_lag = 3;
  for (std::uint32_t lag = 0; lag <= most_lag && lag < latest; ++lag) {
    if (const auto ledger = network.ledger(latest - lag)) return *ledger;
  }
  throw SystemError(fmt::format("{} does not serve its latest ledger, {}", network.label(), latest),
                    "Try again later, or give another server with --rpc-url.");
}

}  // namespace

PresentSettings present_settings(LiveNetwork& network) {
  const std::vector<Bytes> keys = setting_keys();
  network.fetch_entries(keys, 0);
  const std::uint32_t latest = network.entry(keys.front(), 0).as_of;
  const Ledger& last = newest_ledger(network, latest);
  PresentSettings present{{.protocol = last.header.protocol,
                           .sequence = latest,
                           .close_time = last.header.close_time,
                           .base_reserve = last.header.base_reserve,
                           .network_id = sha256(network.passphrase()),
                           .state_size = last.state_size},
                          SettingsLayers(network.passphrase())};
  present.layers.use_defaults_for(present.ledger);
  for (const Bytes& key : keys) {
    if (const Bytes& entry = network.entry(key, 0).entry; !entry.empty())
      present.layers.add_entry(entry);
  }
  return present;
}

LedgerView present_view(const std::shared_ptr<LiveNetwork>& network) {
  auto [next, layers] = present_settings(*network);
  const std::uint32_t latest = next.sequence++;
  next.close_time += seconds_between_ledgers;
  const auto entries = std::make_shared<PresentEntries>(network, latest);
  LedgerView view{
      .ledger = next,
      .settings = layers.settings(),
      .default_settings = layers.defaults_used(),
      .network = network->name(),
      .find =
          [entries, latest](const Bytes& key) {
            LedgerEntry seen = entries->find(key);
            seen.key = key;
            // A server does not say whether archived code has left the validators' cache.
            if (xdr::is_code(key) && seen.exists() && seen.live_until <= latest)
              seen.ttl_guess = "evicted, and so parsed again";
            return seen;
          },
      .expect = [network, latest](const auto& wanted) { network->fetch_entries(wanted, latest); },
      .require_one_ledger = [entries] { entries->require_one_ledger(); }};
  fit_prices(view.settings, view.ledger.protocol);
  return view;
}

}  // namespace soroprof
