#include "features/cargo/wasm_imports.h"

#include <algorithm>
#include <set>

#include "base/text.h"

namespace soroprof {
namespace {

bool is_test_file(const Path& relative) {
  return std::ranges::any_of(relative, [](const Path& part) {
    const std::string name = part.stem().string();
    return name == "test" || name == "tests" || name.starts_with("test_") ||
           name.ends_with("_test") || name == "testutils";
  });
}

// Empty unless it names a build's output: a file in a target's folder, or one that is missing and
// is named after a contract of the workspace.
std::optional<WasmImport> import_at(const CargoWorkspace& workspace, const Path& base,
                                    const Path& written) {
  if (written.is_absolute()) return std::nullopt;
  WasmImport import{.folders = {base}};
  for (const Path& part : written.parent_path()) {
    const Path here = import.folders.back();
    if (part != ".") import.folders.push_back(part == ".." ? here.parent_path() : here / part);
  }
  import.file = import.folders.back() / written.filename();
  // `stellar contract optimize` writes NAME.optimized.wasm.
  import.library = split(written.filename().string(), '.').front();
  const std::string target = import.folders.back().parent_path().filename();
  const bool is_unbuilt =
      !is_present(import.file) &&
      std::ranges::count(workspace.packages, import.library, &CargoPackage::library) > 0;
  return target.starts_with("wasm32") || is_unbuilt ? std::optional(std::move(import))
                                                    : std::nullopt;
}

void add_imports(const CargoWorkspace& workspace, const CargoPackage& package, const Path& source,
                 std::vector<WasmImport>& imports) {
  const Path folder = package.manifest.parent_path();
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
    auto import = import_at(workspace, base, line.substr(start + 1, end + 4 - start));
    if (!import) continue;
    import->importer = package.name;
    import->by_test = in_test;
    import->folders.insert(import->folders.end(), {folder, source.parent_path()});
    imports.push_back(std::move(*import));
  }
}

void add_with_dependencies(const CargoPackage& package, const CargoWorkspace& workspace,
                           std::set<std::string>& names) {
  if (!names.insert(package.name).second) return;
  for (const CargoPackage& other : workspace.packages) {
    if (std::ranges::count(package.dependencies, other.name) > 0)
      add_with_dependencies(other, workspace, names);
  }
}

struct Planner {
  const CargoWorkspace& workspace;
  const std::vector<WasmImport>& imports;
  std::set<std::string> planned;
  std::vector<CargoPackage> order;

  void add(const CargoPackage& package) {
    if (!planned.insert(package.name).second) return;
    for (const WasmImport& import : imports_needed_by(package, workspace, imports)) {
      for (const CargoPackage& other : workspace.packages) {
        if (other.is_contract && other.library == import.library) add(other);
      }
    }
    order.push_back(package);
  }
};

}  // namespace

std::vector<WasmImport> imports_in(const CargoWorkspace& workspace) {
  std::vector<WasmImport> imports;
  for (const CargoPackage& package : workspace.packages) {
    for (const char* part : {"src", "tests"}) {
      const Path folder = package.manifest.parent_path() / part;
      if (!is_folder(folder)) continue;
      for (const Path& source : files_under(folder)) {
        if (source.extension() == ".rs") add_imports(workspace, package, source, imports);
      }
    }
  }
  return imports;
}

std::vector<WasmImport> imports_needed_by(const CargoPackage& package,
                                          const CargoWorkspace& workspace,
                                          const std::vector<WasmImport>& imports) {
  std::set<std::string> compiled;
  add_with_dependencies(package, workspace, compiled);
  std::vector<WasmImport> needed = imports;
  std::erase_if(needed, [&](const WasmImport& import) {
    return import.by_test || !compiled.contains(import.importer);
  });
  return needed;
}

std::vector<WasmImport> imports_of_tests(const std::vector<CargoPackage>& tested,
                                         const CargoWorkspace& workspace,
                                         const std::vector<WasmImport>& imports) {
  std::set<std::string> compiled;
  for (const CargoPackage& package : tested) {
    add_with_dependencies(package, workspace, compiled);
    for (const CargoPackage& other : workspace.packages) {
      if (std::ranges::count(package.dev_dependencies, other.name) > 0)
        add_with_dependencies(other, workspace, compiled);
    }
  }
  std::vector<WasmImport> needed = imports;
  std::erase_if(needed,
                [&](const WasmImport& import) { return !compiled.contains(import.importer); });
  return needed;
}

std::vector<CargoPackage> build_order(const CargoWorkspace& workspace,
                                      const std::vector<WasmImport>& imports,
                                      const std::vector<CargoPackage>& wanted) {
  Planner planner{workspace, imports};
  for (const CargoPackage& package : wanted) planner.add(package);
  return std::move(planner.order);
}

}  // namespace soroprof
