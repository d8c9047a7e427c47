// The symbols of a module that has DWARF, for its own code.
#pragma once

#include <stdexcept>

#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

struct UnusableDwarf : std::runtime_error {
  UnusableDwarf(const std::string& reason, bool is_stale)
      : std::runtime_error(reason), stale(is_stale) {}
  bool stale;  // True if the DWARF is sound but describes other code, and false if it is damaged.
};

// Throws UnusableDwarf.
SymbolTable symbols_of_debug_build(const wasm::Module& module);

// Whether it was compiled with no optimisation, as Cargo's dev profile does.
bool looks_unoptimized(const wasm::Module& module);

}  // namespace soroprof
