#include "engine/symbols/module_names.h"

#include <algorithm>

#include "base/text.h"
#include "engine/symbols/demangle.h"
#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

std::string wrapped_by(const wasm::Module& module, std::uint32_t function,
                       const ImportNamer& name_import) {
  std::vector<std::string> called;
  try {
    for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions) {
      if (instruction.opcode != wasm::Opcode::call ||
          instruction.immediate >= module.imports.size())
        continue;
      std::string name = name_import(module.imports[instruction.immediate]);
      if (std::ranges::count(called, name) == 0) called.push_back(std::move(name));
    }
  } catch (const Malformed&) {
    return "";  // The host will reject this code, so it will never be in a profile.
  }
  return printable(listed(called, 3));
}

}  // namespace

void add_module_names(SymbolTable& table, const wasm::Module& module,
                      const ImportNamer& name_import) {
  const auto add = [&](std::uint32_t function, const std::string& name) {
    const bool has_body = !module.is_import(function) && function < module.function_types.size();
    if (has_body && !name.empty()) table.names.emplace(function, printable(name));
  };
  for (const auto& [function, symbol] : wasm::function_names(module)) {
    add(function, short_name(demangle(symbol)));
  }
  for (const wasm::Export& entry : module.exports) add(entry.function, entry.name);
  for (const std::uint32_t function : module.own_functions()) {
    if (table.names.contains(function)) continue;
    std::string wraps = wrapped_by(module, function, name_import);
    if (!wraps.empty()) table.wraps[function] = std::move(wraps);
  }
}

}  // namespace soroprof
