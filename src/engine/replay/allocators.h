// The functions by which a guest allocates from its own heap, where symbols name them.
#pragma once

#include "engine/wasm/call_paths.h"
#include "model/call_tree.h"
#include "model/symbol_table.h"

namespace soroprof {

class Allocators {
 public:
  // `symbols` may be null.
  Allocators(const wasm::Module& module, const SymbolTable* symbols);

  // Empty unless the path ends in an allocator. One that another allocator calls is not counted
  // again.
  [[nodiscard]] HeapUse use_of(const wasm::CallPath& path) const;

 private:
  // Which argument is the size. That is unknown if an optimiser has removed any of them.
  enum class Size : std::uint8_t { first_argument, last_argument, unknown };

  std::map<std::uint32_t, Size> sizes_;  // By function.
};

}  // namespace soroprof
