// How often each function has lately been called, as a store has counted.
#pragma once

#include "model/rate.h"
#include "monitor/store/store_reader.h"

namespace soroprof {

struct StoredRates {
  std::vector<ObservedRate> rates;
  std::string network;
  std::uint64_t from = 0;  // The close times of the period that was counted.
  std::uint64_t to = 0;
  std::uint64_t failed = 0;  // These calls are in no rate.
};

// Of the transactions that call one of `contracts`, or with none any, in the store's last 30 days.
// Throws an Error if there are none, or if they are of several networks.
StoredRates read_call_rates(StoreReader& reader, const std::optional<std::string>& network,
                            const std::vector<std::string>& contracts);

}  // namespace soroprof
