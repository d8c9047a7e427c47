// The structure of a file of Rust, as `syn` parses it. All that reads Rust source starts here.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace soroprof {

enum class SyntaxKind : std::uint8_t {
  file,
  module,       // It has a body unless it is in a file of its own.
  type,         // A struct or an enum.
  constant,     // A const, a static or a variant of an enum.
  function,     // Its line is that of its name.
  impl,         // Its text is the trait that it implements, if any.
  pub,          // With no restriction.
  use,          // One word of a `use`. It holds those that follow it.
  attribute,    // It holds its value, or the attributes in its parentheses.
  block,        // Statements in braces.
  statement,    // Or an arm of a `match`.
  body,         // What a module holds, or code that may not run. Its line is where it opens.
  conditional,  // An `if`, `match`, `while`, `for` or `let … else`: its head, then its bodies.
  closure,      // It holds one body.
  macro,        // It holds its arguments.
  tokens,       // Arguments that are no expressions. It holds their words, literals and macros.
  call,         // It holds what is called, and then the arguments.
  method,       // A call of one. Its line is that of its name.
  path,         // With no generic arguments.
  binary,       // Its text and its line are its operator's.
  unary,
  index,
  exit,  // A `return`, `break`, `continue` or `?`.
  string,
  integer,  // In decimal.
  other,    // It has no line.
};

struct Syntax {
  SyntaxKind kind = SyntaxKind::file;
  std::string text;
  std::uint32_t line = 0;
  std::uint32_t last_line = 0;  // As far as it, or any node that it holds, is known to reach.
  std::size_t offset = 0;       // In bytes, of the token that gives it its line.
  const Syntax* parent = nullptr;
  std::span<const Syntax> inside;  // All the nodes below it, in depth-first order.

  [[nodiscard]] std::vector<const Syntax*> children() const;
  // The first of that kind, or null.
  [[nodiscard]] const Syntax* child(SyntaxKind wanted) const;
  // The nearest of that kind that holds it, or null.
  [[nodiscard]] const Syntax* enclosing(SyntaxKind wanted) const;
  [[nodiscard]] bool holds(const Syntax& node) const;
  // The last word of its text, if that is a path.
  [[nodiscard]] std::string_view name() const;
};

class Outline {
 public:
  // Text that does not parse, or that nests far deeper than any real code, holds nothing.
  explicit Outline(std::string_view source);
  // Its nodes point at each other.
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  [[nodiscard]] const Syntax& file() const { return nodes_.front(); }

 private:
  std::vector<Syntax> nodes_;
};

}  // namespace soroprof
