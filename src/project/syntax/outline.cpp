#include "project/syntax/outline.h"

#include <bridge/syntax.h>

#include <array>

#include "base/bridge.h"
#include "base/text.h"

namespace soroprof {
namespace {

constexpr std::array syntax_kind_names = {
    "file",  "module",    "type",   "constant",  "function", "impl",        "pub",
    "use",   "attribute", "block",  "statement", "body",     "conditional", "closure",
    "macro", "tokens",    "call",   "method",    "path",     "binary",      "unary",
    "index", "exit",      "string", "integer",   "other"};

rust::Vec<bridge::SyntaxNode> parsed(std::string_view source) {
  try {
    return bridge::parse_rust(slice(source));
  } catch (const rust::Error&) {
    throw SystemError("a thread cannot be started", "Raise the limit on processes or on memory.");
  }
}

}  // namespace

std::vector<const Syntax*> Syntax::children() const {
  std::vector<const Syntax*> found;
  for (std::size_t i = 0; i < inside.size(); i += 1 + inside[i].inside.size())
    found.push_back(&inside[i]);
  return found;
}

const Syntax* Syntax::child(SyntaxKind wanted) const {
  const std::vector<const Syntax*> all = children();
  const auto found = std::ranges::find(all, wanted, &Syntax::kind);
  return found == all.end() ? nullptr : *found;
}

const Syntax* Syntax::enclosing(SyntaxKind wanted) const {
  const Syntax* above = parent;
  while (above != nullptr && above->kind != wanted) above = above->parent;
  return above;
}

bool Syntax::holds(const Syntax& node) const {
  return &node > this && &node <= this + inside.size();
}

std::string_view Syntax::name() const { return std::string_view(text).substr(text.rfind(':') + 1); }

Outline::Outline(std::string_view source) {
  const rust::Vec<bridge::SyntaxNode> list = parsed(source);
  nodes_.resize(std::max<std::size_t>(list.size(), 1));
  for (std::size_t i = 0; i < list.size(); ++i) {
    Syntax& node = nodes_[i];
    node.kind = enum_named<SyntaxKind>(syntax_kind_names, std::string(list[i].kind));
    node.text = std::string(list[i].text);
    node.line = node.kind == SyntaxKind::other ? 0 : static_cast<std::uint32_t>(list[i].line);
    node.last_line = static_cast<std::uint32_t>(list[i].last_line);
    node.offset = list[i].offset;
    node.inside = std::span(nodes_).subspan(i + 1, list[i].end - i - 1);
    for (std::size_t child = i + 1; child < list[i].end; child = list[child].end)
      nodes_[child].parent = &node;
  }
}

}  // namespace soroprof
