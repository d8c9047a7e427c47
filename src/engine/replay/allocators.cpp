#include "engine/replay/allocators.h"

#include <tuple>

namespace soroprof {

Allocators::Allocators(const wasm::Module& module, const SymbolTable* symbols) {
  constexpr std::tuple<std::string_view, std::size_t, Size> known[] = {
      {"__rust_alloc", 2, Size::first_argument},
      {"__rust_alloc_zeroed", 2, Size::first_argument},
      {"__rust_realloc", 4, Size::last_argument},
      {"malloc", 1, Size::first_argument},
      {"realloc", 2, Size::last_argument}};
  if (symbols == nullptr) return;
  for (const auto& [function, path] : symbols->names) {
    const std::string_view name =
        path.starts_with("__rustc::") ? std::string_view(path).substr(9) : path;
    for (const auto& [allocator, parameters, size] : known) {
      if (name == allocator && function < module.function_types.size())
        sizes_[function] =
            module.type_of(function).parameters.size() == parameters ? size : Size::unknown;
    }
  }
}

HeapUse Allocators::use_of(const wasm::CallPath& path) const {
  const auto size = sizes_.find(path.function);
  if (size == sizes_.end()) return {};
  for (const wasm::CallPath* caller = path.caller; caller != nullptr; caller = caller->caller) {
    if (sizes_.contains(caller->function)) return {};
  }
  if (size->second == Size::unknown) return {path.calls, 0};
  return {path.calls,
          size->second == Size::first_argument ? path.first_arguments : path.last_arguments};
}

}  // namespace soroprof
