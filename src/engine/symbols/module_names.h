// The names that a module carries for its own functions.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

// Reads both of rustc's mangling schemes, and drops the hash. Anything else is returned unchanged.
std::string demangle(std::string_view symbol);

// Drops generic arguments, and reduces `<a::Type<T> as b::Trait>::f` to `a::Type::f`.
std::string short_name(std::string_view demangled);

// The host's name for an import.
using ImportNamer = std::function<std::string(const wasm::Import&)>;

// Gives each function that `table` has not named its name from the name section, else from the
// exports. For those left with none, it notes the host functions that they call.
void add_module_names(SymbolTable& table, const wasm::Module& module,
                      const ImportNamer& name_import);

}  // namespace soroprof
