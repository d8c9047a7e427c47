#include "engine/replay/allocators.h"

#include <tuple>

namespace soroprof {

Allocators allocators_in(const wasm::Module& module, const SymbolTable& symbols) {
  // Each has its name, its number of parameters, and which of those is the size.
  constexpr std::tuple<std::string_view, std::size_t, SizeArgument> known[] = {
      {"__rust_alloc", 2, SizeArgument::first},
      {"__rust_alloc_zeroed", 2, SizeArgument::first},
      {"__rust_realloc", 4, SizeArgument::last},
      {"malloc", 1, SizeArgument::first},
      {"realloc", 2, SizeArgument::last}};
  Allocators allocators;
  for (const auto& [function, path] : symbols.names) {
    const std::string_view name =
        std::string_view(path).substr(path.starts_with("__rustc::") ? 9 : 0);
    for (const auto& [allocator, parameters, size] : known) {
      if (name == allocator && function < module.function_types.size())
        allocators[function] =
            module.type_of(function).parameters.size() == parameters ? size : SizeArgument::unknown;
    }
  }
  return allocators;
}

HeapUse heap_use_of(const wasm::CallPath& path, const Allocators& allocators) {
  const auto size = allocators.find(path.function);
  if (size == allocators.end()) return {};
  for (const wasm::CallPath* caller = path.caller; caller != nullptr; caller = caller->caller) {
    if (allocators.contains(caller->function)) return {};
  }
  if (size->second == SizeArgument::unknown) return {path.calls, 0};
  return {path.calls,
          size->second == SizeArgument::first ? path.first_arguments : path.last_arguments};
}

}  // namespace soroprof
