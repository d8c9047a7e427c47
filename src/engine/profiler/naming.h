// Names for the contracts and the code that a call can reach.
#pragma once

#include "engine/symbols/symbol_finder.h"
#include "formats/trace/trace.h"

namespace soroprof {

const SymbolTable& symbols_of(ByteView wasm, std::uint32_t protocol, SymbolFinder& finder);

// Keeps what the trace has, unless `finder` has lines that it lacks.
void add_symbols(Trace& trace, SymbolFinder& finder);
// Asset contracts are named by their asset, and Wasm by its crate.
void add_contract_names(Trace& trace);

// "token::transfer", "upload Wasm 1a2b3c4d".
std::string call_label(const Trace& trace);

}  // namespace soroprof
