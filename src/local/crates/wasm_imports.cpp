#include "local/crates/wasm_imports.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace soroprof {
namespace {

struct WasmImport {
  Path file;
  bool by_test = false;  // Tests compile after every contract, so theirs set no order.
};

bool is_test_file(const Path& relative) {
  return std::ranges::any_of(relative, [](const Path& part) {
    const std::string name = part.stem().string();
    return name == "test" || name == "tests" || name.starts_with("test_") ||
           name.ends_with("_test") || name == "testutils";
  });
}

void add_imports(const Path& folder, const Path& source, std::vector<WasmImport>& imports) {
  bool in_test = is_test_file(source.lexically_relative(folder));
  bool after_attribute = false;
  for (const std::string& whole_line : split(read_text(source), '\n')) {
    const std::string_view line = trimmed(whole_line);
    if (line.starts_with("//")) continue;
    // By custom a module of tests comes last in its file.
    in_test = in_test || line == "#![cfg(test)]" ||
              (after_attribute && line.starts_with("mod test") && line.ends_with('{'));
    after_attribute = line == "#[cfg(test)]";
    const std::size_t end = line.find(".wasm\"");
    const std::size_t start = end == std::string_view::npos ? end : line.rfind('"', end);
    if (start == std::string_view::npos) continue;
    const Path base =
        line.find("include_bytes!") == std::string_view::npos ? folder : source.parent_path();
    imports.push_back(
        {(base / line.substr(start + 1, end + 4 - start)).lexically_normal(), in_test});
  }
}

std::vector<WasmImport> imports_of(const CargoPackage& package) {
  const Path folder = package.manifest.parent_path();
  std::vector<WasmImport> imports;
  for (const char* part : {"src", "tests"}) {
    if (std::error_code ignored; !std::filesystem::is_directory(folder / part, ignored)) continue;
    for (const Path& source : files_under(folder / part)) {
      if (source.extension() == ".rs") add_imports(folder, source, imports);
    }
  }
  return imports;
}

class Planner {
 public:
  explicit Planner(const CargoWorkspace& workspace) : workspace_(workspace) {
    for (const CargoPackage& package : workspace.packages)
      imports_[package.name] = imports_of(package);
  }

  void add(const CargoPackage& package) {
    if (!planned_.insert(package.name).second) return;
    std::set<std::string> seen;
    add_needs_of(package, seen);
    BuildStep& step = steps.emplace_back(BuildStep{package});
    for (const auto& [importer, imports] : imports_) {
      for (const WasmImport& import : imports) {
        if (import.file.stem() == package.library) step.imported_from.push_back(import.file);
      }
    }
  }

  std::vector<BuildStep> steps;

 private:
  // A shared crate's imports are those of each contract that uses it.
  void add_needs_of(const CargoPackage& package, std::set<std::string>& seen) {
    if (!seen.insert(package.name).second) return;
    for (const CargoPackage& other : workspace_.packages) {
      const bool is_imported =
          std::ranges::any_of(imports_[package.name], [&](const WasmImport& import) {
            return !import.by_test && import.file.stem() == other.library;
          });
      if (is_imported && other.is_contract) add(other);
      if (std::ranges::count(package.dependencies, other.name) > 0) add_needs_of(other, seen);
    }
  }

  const CargoWorkspace& workspace_;
  std::map<std::string, std::vector<WasmImport>> imports_;
  std::set<std::string> planned_;
};

}  // namespace

std::vector<BuildStep> build_order(const CargoWorkspace& workspace,
                                   const std::vector<CargoPackage>& wanted) {
  Planner planner(workspace);
  for (const CargoPackage& package : wanted) planner.add(package);
  return std::move(planner.steps);
}

}  // namespace soroprof
