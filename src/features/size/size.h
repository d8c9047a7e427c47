// What a contract's bytes cost to upload, to rent, and at every call.
#pragma once

#include "engine/symbols/symbol_finder.h"
#include "features/size/code_size.h"
#include "state/ledger/ledger_view.h"

namespace soroprof {

// Throws an Error that calls it `name` if the host rejects the code.
CodeSize measure_size(const Bytes& wasm, const std::string& name, const LedgerView& view,
                      SymbolFinder& finder);

}  // namespace soroprof
