#include "ledger/rpc/present.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/error.h"
#include "base/task.h"
#include "base/text.h"
#include "engine/host/host_info.h"
#include "engine/host/keys.h"
#include "model/rate.h"
#include "stellar/xdr.h"

namespace soroprof {
namespace {

// A server has its entries from stellar-core, a little before it has stored their ledger.
const Ledger& newest_ledger(LiveNetwork& network, std::uint32_t latest) {
  constexpr std::uint32_t most_lag = 3;
  for (std::uint32_t lag = 0; lag <= most_lag && lag < latest; ++lag) {
    if (const auto ledger = network.ledger(latest - lag)) return *ledger;
  }
  throw SystemError(fmt::format("{} does not serve its latest ledger, {}", network.label(), latest),
                    "Try again later, or give another server with --rpc-url.");
}

// The entries that one run has read. A server answers each request from its latest ledger.
using FoundEntries = std::map<Bytes, FetchedEntry>;

struct MixedLedgers : SystemError {
  using SystemError::SystemError;
};

// Entries that came from an earlier ledger than others are fetched again. If none of them has
// changed, then the newest ledger held every entry that was used.
void require_one_ledger(LiveNetwork& network, const FoundEntries& found) {
  std::uint32_t oldest = UINT32_MAX;
  std::uint32_t newest = 0;
  for (const auto& [key, live] : found) {
    oldest = std::min(oldest, live.as_of);
    newest = std::max(newest, live.as_of);
  }
  std::vector<Bytes> older;
  for (const auto& [key, live] : found) {
    if (live.as_of < newest) older.push_back(key);
  }
  network.fetch_entries(older, newest);
  std::vector<std::string> changed;
  for (const Bytes& key : older) {
    const FetchedEntry& now = network.entry(key, newest);
    const FetchedEntry& used = found.at(key);
    if (now.entry != used.entry || now.live_until != used.live_until)
      changed.push_back(key_label(key));
  }
  if (changed.empty()) return;
  throw MixedLedgers(
      fmt::format("the entries were fetched from ledgers {} to {}, and {} changed meanwhile",
                  oldest, newest, listed(changed, 4)),
      "Run it again, or use a quicker server.");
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
  next.close_time += seconds_per_ledger;
  const auto entries = std::make_shared<FoundEntries>();
  LedgerView view{
      .ledger = next,
      .settings = layers.settings(),
      .default_settings = layers.defaults_used(),
      .network = network->name(),
      .find =
          [network, entries, latest](const Bytes& key) {
            // A key gives the same entry each time, even if the server has moved on.
            if (!entries->contains(key)) entries->emplace(key, network->entry(key, latest));
            LedgerEntry seen = entries->at(key);
            seen.key = key;
            // A server does not say whether archived code has left the validators' cache.
            if (xdr::is_code(key) && seen.exists() && seen.live_until <= latest)
              seen.ttl_guess = "evicted, and so parsed again";
            return seen;
          },
      .expect = [network, latest](const auto& wanted) { network->fetch_entries(wanted, latest); },
      .require_one_ledger = [network, entries] { require_one_ledger(*network, *entries); }};
  fit_prices(view.settings, view.ledger.protocol);
  return view;
}

void on_one_ledger(const std::function<void()>& work) {
  constexpr int most_tries = 5;
  for (int tries = 1;; ++tries) {
    try {
      return work();
    } catch (const MixedLedgers& failure) {
      if (tries == most_tries) throw;
      tell(fmt::format("Starting again, because {}.", failure.what()));
    }
  }
}

}  // namespace soroprof
