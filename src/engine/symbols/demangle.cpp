#include "engine/symbols/demangle.h"

#include <bridge/library.h>

#include <algorithm>

#include "base/bridge.h"
#include "base/text.h"

namespace soroprof {
namespace {

// Rust's own limit on what is worth demangling is far above any real symbol too.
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

// Of `Type as Trait`, `impl Trait for Type` or `impl Type`.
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

}  // namespace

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
