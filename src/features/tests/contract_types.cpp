#include "features/tests/contract_types.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace soroprof {
namespace {

// Whether the text has a `cfg` that keeps something out of the Wasm.
bool leaves_out_of_wasm(std::string text) {
  text = replaced(text, " ", "");
  const std::size_t start = text.find("[cfg(");
  if (start == std::string::npos) return false;
  const std::string condition = text.substr(start, text.find(']', start) - start);
  if (condition.find("not(") == std::string::npos)
    return condition.find("test") != std::string::npos;
  return condition.find("wasm") != std::string::npos;
}

// A module's source, from where it starts.
struct RustModule {
  std::vector<std::string> lines;
  Path folder;  // Where the files of its own modules are.

  static RustModule read(const Path& file, Path folder) {
    RustModule module{split(is_file(file) ? read_text(file) : "", '\n'), std::move(folder)};
    for (std::string& line : module.lines) line = line.substr(0, line.find("//"));
    return module;
  }

  [[nodiscard]] bool is_for_tests() const {
    for (const std::string& whole_line : lines) {
      const std::string_view line = trimmed(whole_line);
      if (!line.empty() && !line.starts_with("#![")) break;
      if (leaves_out_of_wasm(whole_line)) return true;
    }
    return false;
  }

  // The least indented line that declares it, since a module further in may have its own.
  [[nodiscard]] std::optional<std::size_t> find(const std::string& declaration) const {
    std::optional<std::size_t> best;
    const auto indent = [&](std::size_t line) { return lines[line].find_first_not_of(" \t"); };
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::size_t at = lines[i].find(declaration);
      if (at == std::string::npos) continue;
      const auto next = static_cast<unsigned char>(lines[i][at + declaration.size()]);
      if (std::isalnum(next) == 0 && next != '_' && (!best || indent(i) < indent(*best))) best = i;
    }
    return best;
  }

  [[nodiscard]] bool is_for_tests(std::size_t line) const {
    const auto is_attribute_or_blank = [&](std::size_t at) {
      return trimmed(lines[at]).empty() ||
             (trimmed(lines[at]).starts_with("#[") && trimmed(lines[at]).ends_with(']'));
    };
    for (; !leaves_out_of_wasm(lines[line]); --line) {
      if (line == 0 || !is_attribute_or_blank(line - 1)) return false;
    }
    return true;
  }

  [[nodiscard]] RustModule child(const std::string& name, std::size_t line) const {
    if (lines[line].find('{') != std::string::npos)
      return {{lines.begin() + static_cast<std::ptrdiff_t>(line) + 1, lines.end()}, folder / name};
    const Path beside = folder / (name + ".rs");
    return read(is_file(beside) ? beside : folder / name / "mod.rs", folder / name);
  }
};

// What cannot be found, because a macro or #[path] made it, is taken to be in the Wasm.
bool is_only_for_tests(const CargoPackage& package, const std::vector<std::string>& path) {
  RustModule module = RustModule::read(package.source, package.source.parent_path());
  for (std::size_t step = 1; step + 1 < path.size(); ++step) {
    const auto line = module.find("mod " + path[step]);
    // A type inside a function is a test's own.
    if (!line) return module.find("fn " + path[step]).has_value();
    if (module.is_for_tests(*line)) return true;
    module = module.child(path[step], *line);
    if (module.is_for_tests()) return true;
  }
  const auto line = module.find("struct " + path.back());
  return line && module.is_for_tests(*line);
}

}  // namespace

const CargoPackage* package_of_type(const CargoWorkspace& workspace, const std::string& type) {
  const std::vector<std::string> path =
      split(replaced(type.substr(0, type.find('<')), "::", ":"), ':');
  for (const CargoPackage& package : workspace.packages) {
    if (package.is_contract && path.size() > 1 && package.library == path[0])
      return is_only_for_tests(package, path) ? nullptr : &package;
  }
  return nullptr;
}

}  // namespace soroprof
