// The functions by which a guest allocates from its own heap, where symbols name them.
#pragma once

#include <map>

#include "engine/wasm/call_paths.h"
#include "model/call_tree.h"
#include "model/symbol_table.h"

namespace soroprof {

// Which argument of an allocator is the size. That is unknown if an optimiser has removed any.
enum class SizeArgument : std::uint8_t { first, last, unknown };
using Allocators = std::map<std::uint32_t, SizeArgument>;  // By function.

Allocators allocators_in(const wasm::Module& module, const SymbolTable& symbols);
// Empty unless the path ends in an allocator. One that another allocator calls is not counted
// again.
HeapUse heap_use_of(const wasm::CallPath& path, const Allocators& allocators);

}  // namespace soroprof
