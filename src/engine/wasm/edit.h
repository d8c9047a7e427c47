// Changes to a module that leave its own functions and their numbers as they are.
#pragma once

#include <string_view>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

// With one more function, exported under that name in place of any other. `body` starts with its
// locals.
Bytes with_export(const Module& module, std::string_view name, const FunctionType& type,
                  ByteView body);

// The sections that carry no code.
bool has_dwarf(const Module& module);

Bytes without_dwarf(const Module& module);
// Without what Cargo's `strip` removes: DWARF, names, producers and target features.
Bytes stripped(const Module& module);

// With one section of that name, at the end, in place of those that it has.
Bytes with_section(const Module& module, std::string_view name, ByteView contents);
// A whole section, to append to a module.
Bytes custom_section(std::string_view name, ByteView contents);
// The one by which a contract says which host it needs.
Bytes protocol_section(std::uint32_t protocol);

}  // namespace soroprof::wasm
