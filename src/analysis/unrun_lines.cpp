#include "analysis/unrun_lines.h"

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "project/syntax/cfg.h"

namespace soroprof {
namespace {

// Brackets, comments, attributes and `Ok(())`. Symbols give a closing brace the `end` of its block,
// which is not billed, and so is never seen to run.
bool does_nothing(std::string_view text) {
  std::string bare(text.substr(0, text.find("//")));
  for (const char* word : {"else", "loop", "Ok(())"}) bare = replaced(bare, word, "");
  return bare.find_first_not_of("{}()[];, \t\r") == std::string::npos || text.starts_with("#[") ||
         text.starts_with("/*") || text.starts_with("* ") || text.starts_with("*/");
}

bool is_arm(const Syntax& node) {
  return node.kind == SyntaxKind::statement && node.parent->kind == SyntaxKind::body;
}

// Code that may not run when the code around it does.
bool is_branch(const Syntax& node) {
  if (node.kind != SyntaxKind::body) return is_arm(node);
  return node.parent->kind != SyntaxKind::module && node.child(SyntaxKind::statement) == nullptr;
}

// A macro may hide a `return`, unless it is one of these, from Rust and the SDK.
bool is_exit(const Syntax& node) {
  static const std::set<std::string_view> plain_macros = {"assert",
                                                          "assert_eq",
                                                          "assert_ne",
                                                          "assert_with_error",
                                                          "bytes",
                                                          "bytesn",
                                                          "log",
                                                          "map",
                                                          "matches",
                                                          "panic",
                                                          "panic_with_error",
                                                          "symbol_short",
                                                          "unreachable",
                                                          "vec"};
  return node.kind == SyntaxKind::exit ||
         (node.kind == SyntaxKind::macro && !plain_macros.contains(node.name()));
}

// The best of its lines. Nothing if none of them has code.
std::optional<LineState> state_of(const Syntax& node, const LinesWithCode& code) {
  // The first and the last line of a body also have the conditions around it.
  const std::uint32_t margin = node.kind == SyntaxKind::body ? 1 : 0;
  std::optional<LineState> seen;
  for (auto it = code.lower_bound(node.line + margin);
       it != code.end() && it->first + margin <= node.last_line; ++it)
    seen = std::max(seen.value_or(it->second), it->second);
  return seen;
}

struct RustFile {
  RustFile(const Path& path, const std::string& text, const LineCoverage& coverage)
      : lines(split(text, '\n')),
        outline(text),
        code(with_heads(coverage.lines_of(path, Runs::all))),
        finished(with_heads(coverage.lines_of(path, Runs::finished))) {}

  // A condition is all that the head of an `if` need have, and it runs whichever way it goes.
  [[nodiscard]] LinesWithCode with_heads(LinesWithCode states) const {
    for (const Syntax& node : outline.file().inside) {
      const auto head =
          node.kind == SyntaxKind::conditional ? states.find(node.line) : states.end();
      if (head != states.end() && head->second == LineState::perhaps) head->second = LineState::ran;
    }
    return states;
  }

  // The innermost branch, function or constant that the line is part of, or null. The line that
  // opens a branch belongs to what decides on it.
  [[nodiscard]] const Syntax* holder_of(std::uint32_t line) const {
    const Syntax* holder = nullptr;
    for (const Syntax& node : outline.file().inside) {
      const bool is_named = node.kind == SyntaxKind::function || node.kind == SyntaxKind::constant;
      if (node.line > line || node.last_line < line || !(is_named || is_branch(node))) continue;
      if (node.line < line || node.kind != SyntaxKind::body) holder = &node;
    }
    return holder;
  }

  // Whether each call may have left the holder before it came to the line. Nearly any expression
  // can panic, so only the calls that finished can show otherwise.
  [[nodiscard]] bool may_be_skipped(const Syntax& holder, std::uint32_t line) const {
    const LineState needed = is_branch(holder) ? LineState::ran : LineState::perhaps;
    if (state_of(holder, finished) < needed) return true;
    std::optional<std::uint32_t> passed;  // The end of the last statement that may have left it.
    for (const Syntax& node : holder.inside) {
      const auto state = code.find(node.line);
      if (!is_exit(node) || node.last_line >= line ||
          (state != code.end() && state->second == LineState::not_run))
        continue;
      const Syntax* whole = &node;
      while (whole->parent != &holder && whole->parent->last_line < line) whole = whole->parent;
      passed = std::max(passed.value_or(0), whole->last_line);
    }
    return passed && std::none_of(finished.upper_bound(*passed),
                                  finished.upper_bound(holder.last_line), [&](const auto& later) {
                                    return later.second == LineState::ran &&
                                           !does_nothing(text_of(later.first));
                                  });
  }

  [[nodiscard]] std::string_view text_of(std::uint32_t line) const {
    return line <= lines.size() ? trimmed(lines[line - 1]) : "";
  }

  std::vector<std::string> lines;
  Outline outline;
  LinesWithCode code;
  LinesWithCode finished;
};

class UnrunFinder {
 public:
  using Found = std::map<std::pair<Path, std::uint32_t>, UnrunLine>;

  // A constant or a function that is gone has no uses left, so only today's side follows names.
  UnrunFinder(const EditedSide& side, const LineCoverage& coverage, bool is_old)
      : side_(side), coverage_(coverage), is_old_(is_old) {}

  Found find() && {
    for (const EditedFile& edited : side_.edited)
      files_[edited.file] = std::make_unique<RustFile>(edited.file, edited.text, coverage_);
    for (const EditedFile& edited : side_.edited) {
      for (const std::uint32_t line : edited.lines) judge(edited.file, line, "");
    }
    // Judging a use may find more names.
    while (!names_.empty() && !is_old_) judge_uses(names_.extract(names_.begin()).value());
    return std::move(found_);
  }

 private:
  void judge(const Path& path, std::uint32_t line, const std::string& changed_name) {
    const RustFile& file = file_at(path);
    const std::string_view text = file.text_of(line);
    if (does_nothing(text)) return;
    const auto list = [&](bool has_no_trace) {
      found_.try_emplace({path, line}, UnrunLine{.file = coverage_.label_of(path),
                                                 .line = line,
                                                 .text = printable(text),
                                                 .changed_name = changed_name,
                                                 .is_removed = is_old_,
                                                 .has_no_trace = has_no_trace});
    };
    const auto own = file.code.find(line);
    if (own != file.code.end() && own->second == LineState::not_run) return list(false);
    if (own != file.code.end() && own->second == LineState::ran) return;
    const Syntax* holder = file.holder_of(line);
    if (holder == nullptr || is_left_out_of_wasm(*holder, unknown_features)) return;
    const Syntax* function = is_branch(*holder) ? holder->enclosing(SyntaxKind::function) : holder;
    if (function == nullptr) return;
    const std::optional<LineState> of_function = state_of(*function, file.code);
    if (function->kind == SyntaxKind::constant || !of_function) {
      if (followed_.insert(function->text).second) names_.insert(function->text);
    } else if (of_function == LineState::not_run ||
               state_of(*holder, file.code) == LineState::not_run) {
      list(false);
    } else if (file.may_be_skipped(*holder, line)) {
      list(true);
    }
  }

  const RustFile& file_at(const Path& path) {
    std::unique_ptr<RustFile>& file = files_[path];
    if (!file) file = std::make_unique<RustFile>(path, read_text(path), coverage_);
    return *file;
  }

  // Names are not resolved, so this also takes the uses of anything else that has the name.
  void judge_uses(const std::string& name) {
    for (const Path& path : side_.sources) {
      if (path.extension() != ".rs") continue;
      for (const Syntax& node : file_at(path).outline.file().inside) {
        if ((node.kind == SyntaxKind::path || node.kind == SyntaxKind::method) &&
            node.name() == name)
          judge(path, node.line, printable(name));
      }
    }
  }

  const EditedSide& side_;
  const LineCoverage& coverage_;
  bool is_old_;
  std::map<Path, std::unique_ptr<RustFile>> files_;
  std::set<std::string> followed_;
  std::set<std::string> names_;  // Of those, the ones whose uses are still to be judged.
  Found found_;
};

}  // namespace

std::vector<UnrunLine> unrun_lines(const SourceEdit& edit, const LineCoverage& before,
                                   const LineCoverage& after) {
  const UnrunFinder::Found today = UnrunFinder(edit.after, after, false).find();
  std::vector<UnrunLine> lines = mapped(today, [](const auto& item) { return item.second; });
  for (auto& [place, line] : UnrunFinder(edit.before, before, true).find()) {
    const EditedFile& file = *std::ranges::find(edit.before.edited, place.first, &EditedFile::file);
    const auto replacement = file.replacements.find(line.line);
    if (replacement == file.replacements.end() ||
        !today.contains({file.successor, replacement->second}))
      lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace soroprof
