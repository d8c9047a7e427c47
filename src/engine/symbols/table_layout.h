// Lays out the code offsets of a SymbolTable that is being made.
#pragma once

#include <map>
#include <utility>

#include "base/lists.h"
#include "engine/wasm/module.h"
#include "model/symbol_table.h"

namespace soroprof {

// Replaces the table's ranges with these, which are by offset. Each distinct stack is kept once.
inline void set_stacks(SymbolTable& table, const std::map<std::uint32_t, SourceStack>& stacks) {
  Interner<SourceStack> distinct;
  std::size_t last = distinct({});
  table.ranges.clear();
  for (const auto& [offset, stack] : stacks) {
    const std::size_t index = distinct(stack);
    if (index != last) table.ranges[offset] = static_cast<std::uint32_t>(index);
    last = index;
  }
  table.stacks = std::move(distinct.items);
}

// Gives each new Variant a function index and offsets past those that the module uses.
struct VariantSpace {
  Variant take(std::uint32_t function) {
    const wasm::Body& body = module.body_of(function);
    const Variant variant{free_function++, free_offset - body.start};
    free_offset += body.end - body.start;
    return variant;
  }

  const wasm::Module& module;
  std::uint32_t free_function = static_cast<std::uint32_t>(module.function_types.size());
  std::uint32_t free_offset = static_cast<std::uint32_t>(module.code().size());
};

}  // namespace soroprof
