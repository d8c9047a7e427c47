#include "features/source_costs/contract_functions.h"

#include <algorithm>
#include <cctype>

namespace soroprof {
namespace {

bool is_in_word(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter > 127;
}

std::size_t size_through(std::string_view text, std::string_view end, std::size_t from) {
  return std::min(text.find(end, from), text.size()) + end.size();
}

// Of the comment, literal, word or sign that `text` starts with. It may be past the end.
std::size_t token_size(std::string_view text) {
  if (text.starts_with("//")) return size_through(text, "\n", 2);
  if (text.starts_with("/*")) return size_through(text, "*/", 2);
  if (text.starts_with("r#\"")) return size_through(text, "\"#", 3);
  if (text.starts_with("'\\")) return size_through(text, "'", 3);
  if (text.size() > 2 && text[0] == '\'' && text[2] == '\'') return 3;
  if (text.starts_with("r#")) return 2;
  if (text[0] == '"') {
    std::size_t at = 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
    return at + 1;
  }
  return std::max<std::size_t>(
      1, static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_word) - text.begin()));
}

}  // namespace

std::map<std::uint32_t, std::string> contract_functions(std::string_view source) {
  std::map<std::uint32_t, std::string> functions;
  std::uint32_t line = 1;
  bool is_marked = false;  // From the attribute to the end of its block.
  std::size_t depth = 0;   // Of braces, within that.
  bool is_trait = false;
  bool is_public = false;
  std::string_view previous;
  while (!source.empty()) {
    const std::string_view token = source.substr(0, token_size(source));
    source.remove_prefix(token.size());
    line += static_cast<std::uint32_t>(std::ranges::count(token, '\n'));
    if (std::isspace(static_cast<unsigned char>(token[0])) != 0 || token[0] == '/' || token == "r#")
      continue;
    if (!is_marked) {
      is_marked = token == "contractimpl" && (previous == "[" || previous == ":") &&
                  (source.starts_with(']') || source.starts_with('('));
      is_trait = false;
    } else if (token == "{") {
      ++depth;
      is_public = false;
    } else if (token == "}") {
      depth -= std::min<std::size_t>(depth, 1);
      is_marked = depth > 0;
    } else if (depth == 0) {
      is_trait = is_trait || token == "for";
    } else if (depth == 1 && previous == "fn" && is_in_word(static_cast<unsigned char>(token[0]))) {
      if (is_trait || is_public) functions.emplace(line, token);
    } else if (depth == 1) {
      is_public =
          token == "pub" || (is_public && token != ";" && (token != "(" || previous != "pub"));
    }
    previous = token;
  }
  return functions;
}

}  // namespace soroprof
