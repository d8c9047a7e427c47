// A forecast's bill by contract, function, kind of key and source line, and as one tree of fees.
#pragma once

#include "analysis/forecast/charges.h"
#include "analysis/forecast/receipts.h"
#include "engine/profiler/profiler.h"

namespace soroprof {

// Each list has the costliest first, and adds up to the whole bill in each of its four parts.
struct Breakdown {
  std::vector<ChargeRow> contracts;
  std::vector<ChargeRow> functions;
  std::vector<ChargeRow> keys;
  std::vector<ChargeRow> lines;
  Profile sum;
  Symbols symbols;
};

// A row of the receipts.
struct PayingRow {
  std::string name;
  bool is_deployment = false;
};

struct Payments {
  const std::vector<PayingRow>& rows;
  const Receipts& receipts;
  const std::vector<std::uint64_t>& counts;  // By receipt.
  const std::map<Bytes, std::uint64_t>& upkeep;
  const ContractNames& names;
};

Breakdown break_down_bill(const Payments& payments, SymbolFinder& symbols,
                          const ReplayOptions& options);

// "code of pool", "persistent Balance(…) of token".
std::string kind_of_key(const StorageKey& key, const ContractNames& names);

}  // namespace soroprof
