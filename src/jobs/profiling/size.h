// What a contract's bytes cost to upload, to rent, and at every call.
#pragma once

#include "local/sandbox/world.h"
#include "profile/code_size.h"
#include "symbols/symbol_finder.h"

namespace soroprof {

// Throws an Error that calls it `name` if the host rejects the code.
CodeSize measure_size(const Bytes& wasm, const std::string& name, const World& world,
                      SymbolFinder& finder);

}  // namespace soroprof
