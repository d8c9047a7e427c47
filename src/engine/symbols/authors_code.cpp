#include "engine/symbols/authors_code.h"

#include <set>

#include "base/text.h"
#include "engine/symbols/source_text.h"
#include "project/syntax/cfg.h"

namespace soroprof {

bool WrittenFunction::has_line(std::uint32_t line) const {
  return line >= syntax->line &&
         (line == syntax->line ||
          std::ranges::any_of(syntax->inside, [&](const Syntax& it) { return it.line >= line; }));
}

bool WrittenFunction::mentions(std::string_view name) const {
  return std::ranges::any_of(syntax->inside, [&](const Syntax& node) {
    return (node.kind == SyntaxKind::path || node.kind == SyntaxKind::method) &&
           node.name() == name;
  });
}

std::map<std::uint32_t, std::uint32_t> corresponding_lines(const WrittenFunction& from,
                                                           const WrittenFunction& to) {
  const std::span<const Syntax> first = from.syntax->child(SyntaxKind::block)->inside;
  const std::span<const Syntax> second = to.syntax->child(SyntaxKind::block)->inside;
  if (!std::ranges::equal(first, second, {}, &Syntax::kind, &Syntax::kind)) return {};
  std::map<std::uint32_t, std::uint32_t> lines{{from.syntax->line, to.syntax->line}};
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (first[i].line == 0) continue;
    // One line of `from` may be spread over several of `to`, and then stands for the first.
    std::uint32_t& line = lines.try_emplace(first[i].line, second[i].line).first->second;
    line = std::min(line, second[i].line);
  }
  return lines;
}

const std::vector<std::string>& AuthorsCode::lines_of(std::uint32_t file) {
  const auto [place, added] = lines_.try_emplace(file);
  if (const auto text = added ? local_source(table_, table_.files[file]) : std::nullopt)
    place->second = split(*text, '\n');
  return place->second;
}

std::optional<std::string_view> AuthorsCode::line_text(std::uint32_t file, std::uint32_t line) {
  const std::vector<std::string>& lines = lines_of(file);
  if (line == 0 || line > lines.size()) return std::nullopt;
  return lines[line - 1];
}

const Syntax& AuthorsCode::syntax_of(std::uint32_t file) {
  if (!outlines_.contains(file)) outlines_.try_emplace(file, joined(lines_of(file), "\n"));
  return outlines_.at(file).file();
}

std::vector<WrittenFunction> AuthorsCode::functions_named(const std::string& name) {
  std::set<std::uint32_t> files;
  for (const SourceFunction& function : table_.functions) {
    if (!function.library) files.insert(function.file);
  }
  std::vector<WrittenFunction> found;
  for (const std::uint32_t file : files) {
    const auto has_name = [&](const std::string& it) { return it.find(name) != std::string::npos; };
    if (std::ranges::none_of(lines_of(file), has_name)) continue;
    for (const Syntax& node : syntax_of(file).inside) {
      if (node.kind == SyntaxKind::function && node.text == name &&
          !is_left_out_of_wasm(node, unknown_features))
        found.push_back({file, &node});
    }
  }
  return found;
}

std::optional<WrittenFunction> AuthorsCode::find(const SourceFunction& function,
                                                 const std::string& name) {
  for (const WrittenFunction& written : functions_named(name)) {
    if (written.file == function.file && written.has_line(function.line)) return written;
  }
  return std::nullopt;
}

}  // namespace soroprof
