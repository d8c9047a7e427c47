// Names for the contracts and the code that a call can reach.
#pragma once

#include "engine/host/call_input.h"
#include "engine/symbols/symbol_finder.h"
#include "model/call_tree.h"
#include "model/profile.h"

namespace soroprof {

const SymbolTable& symbols_of(ByteView wasm, std::uint32_t protocol, SymbolFinder& finder);

// The symbols of each Wasm in the footprint. The input's own are kept if only they have lines.
Symbols symbols_for(const CallInput& input, SymbolFinder& finder);

// Adds to the input's names: asset contracts are named by their asset, and Wasm by its crate.
ContractNames names_for(const CallInput& input);
// A contract with no name of its own takes that of its Wasm.
ContractNames names_by_address(const CallInput& input, const CallTree& tree);

// Labels for each contract, and each key, that the profile mentions.
ContractLabels contract_labels(const ProfileData& profile);
std::map<StorageKey, std::string> key_labels(const ProfileData& profile);

}  // namespace soroprof
