// The sections that carry no code.
#pragma once

#include "engine/wasm/module.h"

namespace soroprof::wasm {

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
