// The functions in the source files that a SymbolTable names, where this machine has those.
#pragma once

#include <map>
#include <optional>

#include "model/symbol_table.h"
#include "project/syntax/outline.h"

namespace soroprof {

struct WrittenFunction {
  std::uint32_t file = 0;  // An index into SymbolTable::files.
  const Syntax* syntax = nullptr;

  [[nodiscard]] bool has_line(std::uint32_t line) const;
  // Whether any path or method in it has that name.
  [[nodiscard]] bool mentions(std::string_view name) const;
};

// Which line of `to` each line of `from` stands for. Empty unless their bodies have the same shape.
std::map<std::uint32_t, std::uint32_t> corresponding_lines(const WrittenFunction& from,
                                                           const WrittenFunction& to);

// It reads and parses a file only when that is first needed.
class AuthorsCode {
 public:
  explicit AuthorsCode(const SymbolTable& table) : table_(table) {}

  // Empty if the file cannot be read.
  std::optional<std::string_view> line_text(std::uint32_t file, std::uint32_t line);
  const Syntax& syntax_of(std::uint32_t file);
  // The author's functions of that name, but for those that a `cfg` keeps out of the Wasm.
  std::vector<WrittenFunction> functions_named(const std::string& name);
  // Empty if the file has changed so that this is no longer where the function is.
  std::optional<WrittenFunction> find(const SourceFunction& function, const std::string& name);

 private:
  const std::vector<std::string>& lines_of(std::uint32_t file);

  const SymbolTable& table_;
  std::map<std::uint32_t, std::vector<std::string>> lines_;
  std::map<std::uint32_t, Outline> outlines_;
};

}  // namespace soroprof
