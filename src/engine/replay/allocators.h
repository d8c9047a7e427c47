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

  // Nothing for a path that is not a call to one of them from outside them.
  [[nodiscard]] HeapUse use_of(const wasm::CallPath& path) const;

 private:
  // An optimiser may drop an argument, and then which one is left cannot be told.
  enum class Size : std::uint8_t { first_argument, last_argument, unknown };

  std::map<std::uint32_t, Size> sizes_;  // By function.
};

}  // namespace soroprof
