#include "engine/symbols/module_names.h"

#include <bridge/library.h>

#include "base/bridge.h"
#include "base/text.h"
#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

// A longer symbol is not demangled. No real one comes near this.
constexpr std::size_t max_symbol_size = 4096;

// The position of the `>` that closes the `<` at `open`.
std::size_t closing(std::string_view text, std::size_t open) {
  std::size_t depth = 0;
  for (std::size_t at = open; at < text.size(); ++at) {
    if (text[at] == '<') ++depth;
    if (text[at] == '>' && text[at - 1] != '-' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// The type in `Type as Trait`, `impl Trait for Type` or `impl Type`.
std::string implementing_type(std::string_view inside) {
  std::string text = short_name(inside);
  if (const auto at = text.find(" for "); at != std::string::npos) return text.substr(at + 5);
  if (text.starts_with("impl ")) return text.substr(5);
  const auto at = text.find(" as ");
  if (at == std::string::npos) return text;
  // A blanket implementation is for a parameter such as T, which says less than its trait does.
  const bool parameter = at <= 2 && text[0] >= 'A' && text[0] <= 'Z';
  return parameter ? text.substr(at + 4) : text.substr(0, at);
}

std::string wrapped_by(const wasm::Module& module, std::uint32_t function,
                       const ImportNamer& name_import) {
  std::vector<std::string> called;
  try {
    for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions) {
      if (instruction.opcode != wasm::Opcode::call ||
          instruction.immediate >= module.imports.size())
        continue;
      add_once(called, name_import(module.imports[instruction.immediate]));
    }
  } catch (const Malformed&) {
    return "";  // The host will reject this code, so it will never be in a profile.
  }
  return printable(listed(called, 3));
}

// Exports whose code is the same are one function, and each must still go by its own name.
void name_shared_exports(SymbolTable& table, const wasm::Module& module) {
  std::map<std::uint32_t, std::size_t> uses;
  for (const wasm::Export& entry : module.exports) ++uses[entry.function];
  auto free_function = static_cast<std::uint32_t>(module.function_types.size());
  for (const wasm::Export& entry : module.exports) {
    const auto known = table.names.find(entry.function);
    const std::string name = printable(entry.name);
    if (uses[entry.function] < 2 || known == table.names.end() || known->second == name) continue;
    table.entries[name] = {free_function, 0};
    table.names[free_function++] = name;
  }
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
  if (!table.has_lines()) name_shared_exports(table, module);
  for (const std::uint32_t function : module.own_functions()) {
    if (table.names.contains(function)) continue;
    std::string wraps = wrapped_by(module, function, name_import);
    if (!wraps.empty()) table.wraps[function] = std::move(wraps);
  }
}

std::string demangle(std::string_view symbol) {
  const std::string name(symbol.size() > max_symbol_size ? "" : bridge::demangle(slice(symbol)));
  return name.empty() ? std::string(symbol) : name;
}

std::string short_name(std::string_view demangled) {
  if (demangled.size() > max_symbol_size) return clipped(demangled, 200);
  std::string name;
  for (std::size_t at = 0; at < demangled.size(); ++at) {
    const std::size_t close =
        demangled[at] == '<' ? closing(demangled, at) : std::string_view::npos;
    if (close == std::string_view::npos) {
      name += demangled[at];
      continue;
    }
    const std::string_view inside = demangled.substr(at + 1, close - at - 1);
    if (name.empty() || (name.ends_with("::") && inside.starts_with("impl "))) {
      name = implementing_type(inside);
    } else if (name.ends_with("::")) {
      name.resize(name.size() - 2);
    }
    at = close;
  }
  return replaced(name, "{{closure}}", "{closure}");
}

}  // namespace soroprof
