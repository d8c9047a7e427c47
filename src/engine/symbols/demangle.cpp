#include "engine/symbols/demangle.h"

#include <llvm/Demangle/Demangle.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <vector>

#include "base/text.h"

namespace soroprof {
namespace {

// Rust's own limit on what is worth demangling is far above any real symbol too.
constexpr std::size_t max_symbol_size = 4096;

std::optional<char> legacy_escape(std::string_view code) {
  constexpr std::pair<std::string_view, char> named[] = {{"SP", '@'}, {"BP", '*'}, {"RF", '&'},
                                                         {"LT", '<'}, {"GT", '>'}, {"LP", '('},
                                                         {"RP", ')'}, {"C", ','}};
  for (const auto& [name, letter] : named) {
    if (code == name) return letter;
  }
  unsigned number = 0;
  if (!code.starts_with('u')) return std::nullopt;
  const auto [end, failure] =
      std::from_chars(code.data() + 1, code.data() + code.size(), number, 16);
  if (failure != std::errc() || end != code.data() + code.size() || number >= 0x80)
    return std::nullopt;
  return static_cast<char>(number);
}

std::string legacy_segment(std::string_view segment) {
  if (segment.starts_with("_$")) segment.remove_prefix(1);
  std::string text;
  while (!segment.empty()) {
    const std::size_t close = segment[0] == '$' ? segment.find('$', 1) : std::string_view::npos;
    const auto letter = close == std::string_view::npos
                            ? std::nullopt
                            : legacy_escape(segment.substr(1, close - 1));
    text += letter.value_or(segment[0]);
    segment.remove_prefix(letter ? close + 1 : 1);
  }
  return replaced(text, "..", "::");
}

bool is_legacy_hash(std::string_view segment) {
  return segment.size() == 17 && segment[0] == 'h' &&
         segment.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

// `_ZN`, then segments that each start with their length, then `E`.
std::optional<std::string> legacy(std::string_view symbol) {
  symbol.remove_prefix(3);
  std::vector<std::string> segments;
  while (!symbol.starts_with('E')) {
    const std::size_t digits = std::min(symbol.find_first_not_of("0123456789"), symbol.size());
    const auto size = parse_unsigned(symbol.substr(0, digits));
    if (!size || *size > symbol.size() - digits) return std::nullopt;
    segments.push_back(legacy_segment(symbol.substr(digits, *size)));
    symbol.remove_prefix(digits + *size);
  }
  if (segments.size() > 1 && is_legacy_hash(segments.back())) segments.pop_back();
  if (segments.empty()) return std::nullopt;
  return joined(segments, "::");
}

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
  if (symbol.size() > max_symbol_size) return std::string(symbol);
  if (symbol.starts_with("_ZN")) return legacy(symbol).value_or(std::string(symbol));
  if (!symbol.starts_with("_R")) return std::string(symbol);
  // What follows a dot is a suffix of LLVM's.
  const std::string bare(symbol.substr(0, symbol.find('.')));
  const std::string demangled = llvm::demangle(bare);
  return demangled == bare ? std::string(symbol) : demangled;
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
