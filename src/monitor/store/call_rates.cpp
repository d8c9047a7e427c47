#include "monitor/store/call_rates.h"

#include <algorithm>

#include "base/text.h"

namespace soroprof {

StoredRates read_call_rates(StoreReader& reader, const std::optional<std::string>& network,
                            const std::vector<std::string>& contracts) {
  constexpr std::uint64_t days = 30;
  StoredRates stored;
  for (const Traffic& traffic : reader.recent_traffic({.network = network}, days)) {
    // The period is that of all the network's calls, and takes in the ledger of the last.
    const std::uint64_t ledgers =
        (traffic.to - traffic.from + seconds_per_ledger - 1) / seconds_per_ledger;
    for (const auto& [entry, slices] : by_entry_point(traffic.all())) {
      if (entry.contract.empty() ||
          (!contracts.empty() && std::ranges::count(contracts, entry.contract) == 0))
        continue;
      if (!stored.network.empty() && stored.network != entry.network)
        throw Error("the store has calls of both " + stored.network + " and " + entry.network,
                    "Choose one with --network.");
      std::tie(stored.network, stored.from, stored.to) =
          std::tie(entry.network, traffic.from, traffic.to);
      const TrafficSummary summary = summarize_traffic(slices);
      stored.failed += summary.failed;
      if (summary.calls > summary.failed)
        stored.rates.push_back({entry.contract,
                                reader.catalog().labels().contract_label(entry.contract).name,
                                printable(entry.function),
                                {summary.calls - summary.failed, ledgers}});
    }
  }
  if (stored.rates.empty())
    throw Error(contracts.empty()
                    ? "the store has no call that succeeded"
                    : "the store has no call to " + listed(contracts) + " that succeeded",
                "Fill it with `soroprof ingest`, or check --contract and --network.");
  return stored;
}

}  // namespace soroprof
