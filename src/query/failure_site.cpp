#include "query/failure_site.h"

#include <cctype>
#include <set>

#include "base/text.h"

namespace soroprof {
namespace {

// The nearest of the author's functions above a node.
struct AuthorsFrame {
  NodeId node = NodeId::root;
  bool made_a_call = false;  // The node is in another Wasm function.
};

AuthorsFrame authors_frame(const CallTree& tree, NodeId id, bool within_contract) {
  bool made_a_call = false;
  for (; id != NodeId::root; id = tree[id].parent) {
    const Frame& frame = tree.frame_of(id);
    if (within_contract && frame.kind == FrameKind::contract) break;
    if (frame.is_guest_code() && !frame.library && !frame.file.path.empty())
      return {id, made_a_call};
    made_a_call = made_a_call || frame.kind == FrameKind::wasm;
  }
  return {};
}

// Linkers and optimisers merge these, and any one of their names stands for them all.
bool only_panics(const Frame& frame) {
  const std::string name = frame.bare_name();
  return frame.is_guest_code() && (frame.library || frame.name.starts_with("core::")) &&
         (name.find("panic") != std::string::npos || name.find("_fail") != std::string::npos ||
          name == "unreachable" || name == "rust_begin_unwind");
}

// A library may call back into the author's code, so this goes no further up than that.
NodeId before_shared_frames(const CallTree& tree, NodeId id, NodeId authors) {
  NodeId kept = id;
  for (; id != authors && tree.frame_of(id).kind != FrameKind::contract; id = tree[id].parent) {
    if (only_panics(tree.frame_of(id))) kept = tree[id].parent;
  }
  return kept;
}

// Only what the author's own line called counts: a library has unwraps of its own.
PanicKind kind_by_frames(const CallTree& tree, NodeId id, NodeId authors) {
  while (id != authors && tree[id].parent != authors) id = tree[id].parent;
  const Frame& frame = tree.frame_of(id);
  if (id == authors || !frame.name.starts_with("core::")) return PanicKind::unknown;
  if (frame.bare_name() == "unwrap") return PanicKind::unwrap;
  return frame.bare_name() == "expect" ? PanicKind::expect : PanicKind::unknown;
}

// With no comment, and nothing in its strings.
std::string code_in(std::string_view line) {
  std::string code;
  bool in_string = false;
  for (std::size_t i = 0; i < line.size() && (in_string || !line.substr(i).starts_with("//"));
       ++i) {
    if (line[i] == '"') in_string = !in_string;
    if (!in_string) code += line[i];
    if (in_string && line[i] == '\\') ++i;
  }
  return code;
}

// The kinds of panic that some code spells out.
std::set<PanicKind> panics_in(const std::string& code) {
  using enum PanicKind;
  constexpr std::pair<const char*, PanicKind> marks[] = {{"panic!", explicit_panic},
                                                         {"unreachable!", explicit_panic},
                                                         {"unimplemented!", explicit_panic},
                                                         {"todo!", explicit_panic},
                                                         {"assert!", assertion},
                                                         {"assert_eq!", assertion},
                                                         {"assert_ne!", assertion},
                                                         {".unwrap()", unwrap},
                                                         {".expect(", expect},
                                                         {"<<", overflow},
                                                         {" >> ", overflow}};
  std::set<PanicKind> kinds;
  for (const auto& [mark, kind] : marks) {
    if (code.find(mark) != std::string::npos) kinds.insert(kind);
  }
  char before = ';';
  for (std::size_t i = 0; i < code.size(); ++i) {
    const char sign = code[i];
    const bool follows_value = std::isalnum(static_cast<unsigned char>(before)) != 0 ||
                               before == ')' || before == ']' || before == '_' || before == '?';
    // These three also start a value, as in `if *x < -y`.
    const bool is_prefix = i > 0 && code[i - 1] == ' ' && i + 1 < code.size() &&
                           code[i + 1] != ' ' && code[i + 1] != '=';
    if (sign == '+' || (follows_value && sign == '*' && !is_prefix) ||
        (sign == '-' && code[i + 1] != '>'))
      kinds.insert(overflow);
    const char next = code[std::min(code.find_first_not_of(" =", i + 1), code.size())];
    if ((sign == '/' || sign == '%') && (next < '1' || next > '9')) kinds.insert(division);
    if (sign == '[' && follows_value && !is_prefix) kinds.insert(index);
    if (sign != ' ') before = sign;
  }
  return kinds;
}

// An `if`, a `match` or a `let … else` that starts at some line, or whose condition goes on there.
struct Conditional {
  std::string condition;
  std::vector<std::uint32_t> panics;  // The lines of those directly within its arms.
};

std::optional<Conditional> conditional_at(const std::vector<std::string>& lines,
                                          std::uint32_t first) {
  constexpr std::uint32_t longest = 60;
  Conditional found;
  bool is_open = false;
  int depth = 0;
  for (std::uint32_t line = first; line <= lines.size() && line < first + longest; ++line) {
    const std::string code = code_in(lines[line - 1]);
    std::string in_arms;
    for (const char letter : code) {
      if (!is_open && (letter == ';' || letter == '}')) return std::nullopt;
      depth += static_cast<int>(letter == '{') - static_cast<int>(letter == '}');
      is_open = is_open || depth > 0;
      if (!is_open) found.condition += letter;
      if (depth == 1) in_arms += letter;
    }
    if (panics_in(in_arms).contains(PanicKind::explicit_panic)) found.panics.push_back(line);
    if (is_open && depth <= 0) return found;
  }
  return std::nullopt;
}

// A library's test of whether it has a value can branch straight to the `unwrap` that follows it.
void move_to_unwrap(FailureSite& site, const std::vector<std::string>& lines) {
  constexpr std::uint32_t furthest = 3;
  bool is_same_statement = true;
  for (std::uint32_t line = site.at.line; line < lines.size() && line < site.at.line + furthest;
       ++line) {
    is_same_statement =
        is_same_statement && code_in(lines[line - 1]).find(';') == std::string::npos;
    const std::set<PanicKind> kinds = panics_in(code_in(lines[line]));
    if (!kinds.contains(PanicKind::unwrap) && !kinds.contains(PanicKind::expect)) continue;
    site.at.line = line + 1;
    site.certain = site.certain && is_same_statement;
    return;
  }
}

}  // namespace

void locate_failure(Profile& profile) {
  if (!profile.failure) return;
  const CallTree& tree = profile.tree;
  Failure& failure = *profile.failure;
  const std::optional<PanicBranch>& branch = failure.branch;
  const Position trap = failure.position;
  if (branch) failure.position = branch->last;
  AuthorsFrame authors = authors_frame(tree, failure.position.node, failure.is_panic());
  const bool by_branch = branch && (branch->is_shared || tree[authors.node].at.line == 0);
  if (by_branch) {
    failure.position = branch->position;
    authors = authors_frame(tree, failure.position.node, true);
  }
  // With names and no lines, the function that trapped is the most that can be said.
  const Frame& trapped = tree.frame_of(trap.node);
  if (authors.node == NodeId::root && trapped.file.path.empty() && !trapped.library &&
      !trapped.is_nameless())
    failure.position = trap;
  if (failure.is_panic())
    failure.position.node = before_shared_frames(tree, failure.position.node, authors.node);
  if (authors.node == NodeId::root) return;
  const Node& node = tree[authors.node];
  FailureSite& site = profile.site.emplace(FailureSite{node.at, node.frame, node.at.line != 0});
  if (node.at.line == 0) site.at.file = profile.tree.intern_file(tree[node.frame].file);
  if (!failure.is_panic()) return;
  // An older trace has no branch, and then its line may be that of any panic.
  site.certain = site.certain && branch && (authors.made_a_call || !branch->is_ambiguous);
  site.is_branch = by_branch && !authors.made_a_call;
  if (site.certain) site.panic = kind_by_frames(tree, failure.position.node, authors.node);
  // A library's own check may be the branch, and the line's operators then have no part in it.
  site.is_in_library = failure.position.node != authors.node;
}

FailureSite read_in_source(FailureSite site, const std::vector<std::string>& lines, bool is_panic) {
  if (site.at.line == 0 || site.at.line > lines.size()) return site;
  if (is_panic && site.panic == PanicKind::unknown) {
    const auto conditional = site.is_branch ? conditional_at(lines, site.at.line) : std::nullopt;
    const bool guards_a_panic = conditional && !conditional->panics.empty();
    std::set<PanicKind> kinds =
        panics_in(guards_a_panic ? conditional->condition : code_in(lines[site.at.line - 1]));
    if (guards_a_panic && kinds.empty() && conditional->panics.size() == 1) {
      site.at.line = conditional->panics[0];
      site.panic = PanicKind::explicit_panic;
    } else if (!conditional && kinds.empty() && site.is_branch && site.is_in_library) {
      move_to_unwrap(site, lines);
    } else if (guards_a_panic || (conditional && kinds.empty() && !site.is_in_library)) {
      site.certain = false;
    } else if (kinds.size() == 1 &&
               (!site.is_in_library || *kinds.begin() <= PanicKind::assertion)) {
      site.panic = *kinds.begin();
    }
    if (!site.certain) site.panic = PanicKind::unknown;
  }
  site.text = clipped(printable(trimmed(lines[site.at.line - 1])), 200);
  return site;
}

}  // namespace soroprof
