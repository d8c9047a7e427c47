#include "rpc/present.h"

#include <fmt/format.h>

#include "base/crypto.h"
#include "base/error.h"
#include "host/host_info.h"
#include "host/xdr.h"
#include "ledger/settings_layers.h"

namespace soroprof {
namespace {

constexpr std::uint64_t seconds_between_ledgers = 5;

// A server has its entries from stellar-core, a little before it has stored their ledger.
const Ledger& newest_ledger(LiveNetwork& network, std::uint32_t latest) {
  constexpr std::uint32_t most_lag = 3;
  for (std::uint32_t lag = 0; lag <= most_lag && lag < latest; ++lag) {
    if (const Ledger* ledger = network.ledger(latest - lag)) return *ledger;
  }
  throw SystemError(fmt::format("{} does not serve its latest ledger, {}", network.label(), latest),
                    "Try again later, or give another server with --rpc-url.");
}

}  // namespace

Moment present_moment(const std::shared_ptr<LiveNetwork>& network) {
  const std::vector<Bytes> keys = setting_keys();
  network->fetch_entries(keys, 0);
  const std::uint32_t latest = network->entry(keys.front(), 0).as_of;
  const Ledger& last = newest_ledger(*network, latest);
  SettingsLayers layers(network->passphrase());
  for (const Bytes& key : keys) {
    if (const Bytes& entry = network->entry(key, 0).entry; !entry.empty()) layers.add_entry(entry);
  }
  Moment moment{
      .ledger = {.protocol = last.header.protocol,
                 .sequence = latest + 1,
                 .close_time = last.header.close_time + seconds_between_ledgers,
                 .base_reserve = last.header.base_reserve,
                 .network_id = sha256(network->passphrase()),
                 .state_size = last.state_size},
      .settings = layers.settings(),
      .default_settings = layers.defaults_used(),
      .network = network->name(),
      .find =
          [network, latest](const Bytes& key) {
            const LiveEntry& live = network->entry(key, latest);
            SeenEntry seen{live.entry, live.live_until};
            // A server does not say whether archived code has left the validators' cache.
            if (xdr::is_code(key) && !live.entry.empty() && live.live_until <= latest)
              seen.ttl_guess = "evicted, and so parsed again";
            return seen;
          },
      .expect = [network, latest](const auto& wanted) { network->fetch_entries(wanted, latest); }};
  fit_prices(moment.settings, moment.ledger.protocol);
  return moment;
}

}  // namespace soroprof
