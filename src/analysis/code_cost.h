// What a contract's code costs to upload, to rent, and at every call.
#pragma once

#include "ledger/view/ledger_view.h"

namespace soroprof {

struct SizeRow {
  std::string name;  // Printable.
  std::uint64_t bytes = 0;
  std::uint64_t upload = 0;    // In stroops, without the rent.
  std::uint64_t rent = 0;      // In stroops, for as long as an upload lives at first.
  std::uint64_t call_cpu = 0;  // To load and instantiate it.
};

// Measured on the host. Throws an Error that calls it `name` if the host rejects the code.
SizeRow measure_total(const Bytes& wasm, const std::string& name, const LedgerView& view);

}  // namespace soroprof
