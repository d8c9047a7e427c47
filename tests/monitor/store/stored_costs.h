// What calls cost by the chain's figures, and by a store's.
#pragma once

#include <set>
#include <tuple>

#include "support/data.h"

namespace soroprof::test {

// Each call's hash, CPU and memory.
using Costs = std::multiset<std::tuple<std::string, std::uint64_t, std::uint64_t>>;

Costs costs_by_chain(const Stream& stream, std::uint32_t last_ledger = UINT32_MAX);
// Also checks that the roll-ups and the trees agree with the single calls.
Costs stored_costs(const std::string& address, const Stream& stream);

}  // namespace soroprof::test
