// A contract's bytes, and what each part of them costs to upload, to rent, and at every call.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/code_cost.h"
#include "analysis/dead_code.h"
#include "base/json_fwd.h"
#include "engine/symbols/symbol_finder.h"
#include "formats/text/document.h"
#include "ledger/view/ledger_view.h"

namespace soroprof {

struct CodeSize {
  SizeRow total;  // Measured on the host. Each part is priced from the settings, and rounded down.
  std::uint32_t protocol = 0;
  std::uint64_t rent_ledgers = 0;
  std::uint64_t allowed_bytes = 0;
  std::string default_settings;
  std::vector<SizeRow> sections;   // They sum to the total. The last is what none accounts for.
  std::vector<SizeRow> functions;  // The bodies in the code section.
  std::vector<SizeRow> crates;     // The same, by whose source each instruction is from.
  DeadCode dead_code;
};

// Throws an Error that calls it `name` if the host rejects the code.
CodeSize measure_size(const Bytes& wasm, const std::string& name, const LedgerView& view,
                      SymbolFinder& finder);

// At most `rows` functions and crates; 0 means all.
Document size_report(const CodeSize& size, std::size_t rows);
Json size_json(const CodeSize& size);

// Several contracts, each of which has its name in its total, and their sum.
Document sizes_report(const std::vector<CodeSize>& sizes);
Json sizes_json(const std::vector<CodeSize>& sizes);

}  // namespace soroprof
