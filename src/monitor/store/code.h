// Each Wasm, once, with its symbols; and the traces that refer to it. Trees keep code offsets, so
// symbols that are stored later name the calls that were stored before.
#pragma once

#include <functional>
#include <optional>

#include "engine/host/call_input.h"
#include "model/run_info.h"
#include "monitor/store/database.h"

namespace soroprof {

// Stores the trace's Wasm and its contracts' names, where they are new.
void store_code(Database& database, const CallInput& input);
// `store_names` keeps any name that a contract already has, and `rename_contracts` replaces it.
void store_names(Database& database, const ContractNames& names);
void rename_contracts(Database& database, const ContractNames& names);

using FindSymbols = std::function<const SymbolTable&(ByteView wasm, std::uint32_t protocol)>;
// Calls `find` for each stored Wasm that has no source lines, and stores any lines that it finds.
// With `of_all` it is called for the others too. Returns how many have gained lines.
std::size_t add_late_symbols(Database& database, const FindSymbols& find, bool of_all);

std::optional<SymbolTable> stored_symbols(Database& database, const std::string& wasm_hash);

// Packs what it takes to run the call again. Its Wasm and symbols are left out, so store_code must
// be given them.
Bytes pack_trace(const CallInput& input);
// The kept trace of that call, with its Wasm but with no symbols. `report` is the call's stored
// one. Throws Malformed.
std::optional<CallInput> stored_trace(Database& database, std::int64_t id, const RunInfo& report);

}  // namespace soroprof
