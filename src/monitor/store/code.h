// Each Wasm, once, with its symbols; and the traces that refer to it. Trees keep code offsets, so
// symbols that are stored later name the calls that were stored before.
#pragma once

#include <functional>
#include <optional>

#include "engine/host/call_input.h"
#include "monitor/store/database.h"

namespace soroprof {

// Stores the trace's Wasm and its contracts' names, where they are new.
void store_code(Database& database, const CallInput& input);
// The first keeps a name that a contract has, and the second replaces it.
void store_names(Database& database, const ContractNames& names);
void rename_contracts(Database& database, const ContractNames& names);

using FindSymbols = std::function<const SymbolTable&(ByteView wasm, std::uint32_t protocol)>;
// Asks about each Wasm that has no lines, or with `of_all` about every one. Returns how many have
// gained lines.
std::size_t add_late_symbols(Database& database, const FindSymbols& find, bool of_all);

std::optional<SymbolTable> stored_symbols(Database& database, const std::string& wasm_hash);

// What it takes to run the call again, but for its Wasm and symbols, which store_code must have.
Bytes pack_trace(const CallInput& input);
// With its Wasm, and no symbols or profile. Throws Malformed.
CallInput unpack_trace(Database& database, ByteView bytes);

}  // namespace soroprof
