// Changes to a module that leave its own functions and their numbers as they are.
#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

// The module with one more function, which takes over the export `name`. `body` starts with its
// locals.
Bytes with_export(const Module& module, std::string_view name, const FunctionType& type,
                  ByteView body);

Bytes without(const Module& module, const std::function<bool(const Section&)>& is_dropped);

bool has_dwarf(const Module& module);
// By name. They point into the module.
std::map<std::string, ByteView> dwarf_sections(const Module& module);
Bytes without_dwarf(const Module& module);
// Without what Cargo's `strip` removes: DWARF, names, producers and target features.
Bytes stripped(const Module& module);

// The module with its custom sections of that name replaced by one, at the end.
Bytes with_section(const Module& module, std::string_view name, ByteView contents);
// A whole section, to append to a module.
Bytes custom_section(std::string_view name, ByteView contents);
// The section in which a contract says which protocol it needs.
Bytes protocol_section(std::uint32_t protocol);

}  // namespace soroprof::wasm
