// What the source at a failure's site adds to the branch that led there.
#include <map>
#include <set>

#include "base/text.h"
#include "project/syntax/outline.h"
#include "query/failure_site.h"

namespace soroprof {
namespace {

PanicKind panic_of_operator(const Syntax& node) {
  using enum PanicKind;
  const std::string sign = node.text.substr(0, node.text.find('='));
  const Syntax& right = *node.children().back();
  const bool is_constant = right.kind == SyntaxKind::integer;
  if (node.kind == SyntaxKind::unary) return sign == "-" && !is_constant ? overflow : unknown;
  if (sign == "+" || sign == "-" || sign == "*") return overflow;
  // The compiler refuses a constant that would make any of these panic.
  if (is_constant) return unknown;
  if (sign == "<<" || sign == ">>") return overflow;
  return sign == "/" || sign == "%" ? division : unknown;
}

// The panic that the node itself spells out, if any.
std::optional<PanicKind> panic_of(const Syntax& node) {
  using enum PanicKind;
  static const std::map<std::string_view, PanicKind> macros = {
      {"panic", explicit_panic}, {"unreachable", explicit_panic},
      {"todo", explicit_panic},  {"unimplemented", explicit_panic},
      {"assert", assertion},     {"debug_assert", assertion},
      {"assert_eq", assertion},  {"debug_assert_eq", assertion},
      {"assert_ne", assertion},  {"debug_assert_ne", assertion}};
  switch (node.kind) {
    case SyntaxKind::macro:
      if (const auto found = macros.find(node.name()); found != macros.end()) return found->second;
      return std::nullopt;
    case SyntaxKind::method:
      if (node.text == "unwrap") return unwrap;
      return node.text == "expect" ? std::optional(expect) : std::nullopt;
    case SyntaxKind::unary:
    case SyntaxKind::binary:
      if (const PanicKind kind = panic_of_operator(node); kind != unknown) return kind;
      return std::nullopt;
    case SyntaxKind::index: return index;
    default: return std::nullopt;
  }
}

std::set<PanicKind> panics_where(const Syntax& file, const auto& is_wanted) {
  std::set<PanicKind> kinds;
  for (const Syntax& node : file.inside) {
    if (const auto kind = is_wanted(node) ? panic_of(node) : std::nullopt) kinds.insert(*kind);
  }
  return kinds;
}

// The statement, the arm or the `else` that a node is a part of.
const Syntax& statement_of(const Syntax& node) {
  const Syntax* above = node.parent;
  while (above->parent != nullptr && above->kind != SyntaxKind::statement &&
         above->kind != SyntaxKind::body)
    above = above->parent;
  return *above;
}

// Code that a line chooses whether to run.
struct Choice {
  const Syntax* first_body = nullptr;
  std::set<const Syntax*> panics;  // Those in its bodies that no further choice guards.

  [[nodiscard]] bool has_in_head(const Syntax& node) const {
    return statement_of(*first_body->parent).holds(node) && &node < first_body;
  }
};

void add_unguarded_panics(const Syntax& chooser, std::set<const Syntax*>& panics) {
  for (const Syntax* body : chooser.children()) {
    if (body->kind != SyntaxKind::body) continue;
    for (std::size_t i = 0; i < body->inside.size(); ++i) {
      const Syntax& node = body->inside[i];
      if (panic_of(node) == PanicKind::explicit_panic) panics.insert(&node);
      // The optimiser may test both conditions of an `else if` in one branch.
      if (node.kind == SyntaxKind::conditional && node.parent == body)
        add_unguarded_panics(node, panics);
      if (node.kind == SyntaxKind::body) i += node.inside.size();
    }
  }
}

// Whether the line is within another body of that statement, which comes before this one.
bool is_in_earlier_body(const Syntax& statement, const Syntax& body, std::uint32_t line) {
  return std::any_of(statement.inside.data(), &body, [&](const Syntax& earlier) {
    return earlier.kind == SyntaxKind::body && earlier.line < line &&
           std::ranges::count(earlier.inside, line, &Syntax::line) > 0;
  });
}

// The first choice whose body opens on the line, or opens later in a statement that has begun by
// that line. A closure counts as a choice if it panics, as that of `unwrap_or_else` often does.
std::optional<Choice> choice_at(const Syntax& file, std::uint32_t line) {
  for (const Syntax& body : file.inside) {
    if (body.kind != SyntaxKind::body || body.line < line) continue;
    const Syntax& chooser = *body.parent;
    const Syntax& statement = statement_of(chooser);
    if (chooser.kind == SyntaxKind::module || statement.kind == SyntaxKind::file ||
        statement.line > line || chooser.child(SyntaxKind::body) != &body)
      continue;
    Choice choice{&body};
    add_unguarded_panics(chooser, choice.panics);
    if (chooser.kind == SyntaxKind::closure && choice.panics.empty()) continue;
    return is_in_earlier_body(statement, body, line) ? std::nullopt : std::optional(choice);
  }
  return std::nullopt;
}

// A library's test of whether it has a value can branch straight to the `unwrap` that follows it.
void move_to_unwrap(FailureSite& site, const Syntax& file) {
  constexpr std::uint32_t furthest = 3;
  const Syntax* nearest = nullptr;
  for (const Syntax& node : file.inside) {
    if (node.kind == SyntaxKind::method && node.line > site.at.line &&
        node.line <= site.at.line + furthest && panic_of(node) &&
        (nearest == nullptr || node.line < nearest->line))
      nearest = &node;
  }
  if (nearest == nullptr) return;
  site.certain = site.certain && statement_of(*nearest).line <= site.at.line;
  site.at.line = nearest->line;
}

void read_panic(FailureSite& site, const Syntax& file) {
  const std::uint32_t line = site.at.line;
  const std::optional<Choice> choice = site.is_branch ? choice_at(file, line) : std::nullopt;
  const bool guards_a_panic = choice && !choice->panics.empty();
  const std::set<PanicKind> kinds = panics_where(file, [&](const Syntax& node) {
    if (!guards_a_panic) return node.line == line;
    return node.line == line ? !choice->panics.contains(&node)
                             : node.line > line && choice->has_in_head(node);
  });
  const auto is_here = [&](SyntaxKind kind) {
    return std::ranges::any_of(
        file.inside, [&](const Syntax& node) { return node.kind == kind && node.line == line; });
  };
  // The line of a function's name stands for whatever the compiler gave no line of its own.
  const bool only_chooses = choice || (site.is_branch && is_here(SyntaxKind::function));
  if (guards_a_panic && kinds.empty() && choice->panics.size() == 1) {
    site.at.line = (*choice->panics.begin())->line;
    site.panic = PanicKind::explicit_panic;
  } else if (!only_chooses && kinds.empty() && site.is_branch && site.is_in_library) {
    move_to_unwrap(site, file);
  } else if (guards_a_panic || (only_chooses && kinds.empty() && !site.is_in_library)) {
    site.certain = false;
  } else if (kinds.size() == 1 && !is_here(SyntaxKind::tokens) &&
             (!site.is_in_library || *kinds.begin() <= PanicKind::assertion)) {
    site.panic = *kinds.begin();
  }
  if (!site.certain) site.panic = PanicKind::unknown;
}

}  // namespace

FailureSite read_in_source(FailureSite site, const std::vector<std::string>& lines, bool is_panic) {
  if (site.at.line == 0 || site.at.line > lines.size()) return site;
  if (is_panic && site.panic == PanicKind::unknown)
    read_panic(site, Outline(joined(lines, "\n")).file());
  site.text = clipped(printable(trimmed(lines[site.at.line - 1])), 200);
  return site;
}

}  // namespace soroprof
