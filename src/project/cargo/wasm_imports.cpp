#include "project/cargo/wasm_imports.h"

#include <algorithm>
#include <set>

#include "base/lists.h"
#include "base/text.h"
#include "project/syntax/modules.h"

namespace soroprof {
namespace {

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

bool is_macro(const Syntax& node, std::string_view name) {
  return node.kind == SyntaxKind::macro && node.name() == name;
}

// `include_bytes!` starts from its file. The SDK's macros, and tests, start from the package.
std::optional<WasmImport> import_named_by(const Syntax& text, const CargoWorkspace& workspace,
                                          const Path& package_folder, const Path& source) {
  if (text.kind != SyntaxKind::string || !text.text.ends_with(".wasm") ||
      text.parent->text == "doc")
    return std::nullopt;
  const Syntax& above = *text.parent;
  const bool follows_package_folder = is_macro(above, "concat") && above.children().size() == 2 &&
                                      above.inside.last(2)[0].text == "CARGO_MANIFEST_DIR";
  if (follows_package_folder)
    return import_at(workspace, package_folder, Path(text.text).relative_path());
  const Syntax* call = text.enclosing(SyntaxKind::macro);
  while (call != nullptr && !is_macro(*call, "include_bytes"))
    call = call->enclosing(SyntaxKind::macro);
  return import_at(workspace, call != nullptr ? source.parent_path() : package_folder, text.text);
}

// Only these are worth parsing, and most packages have none.
std::set<Path> sources_that_mention_wasm(const Path& package_folder) {
  std::set<Path> sources;
  for (const char* part : {"src", "tests"}) {
    if (!is_folder(package_folder / part)) continue;
    for (const Path& file : files_under(package_folder / part)) {
      if (file.extension() == ".rs" && read_text(file).find(".wasm\"") != std::string::npos)
        sources.insert(file);
    }
  }
  return sources;
}

std::vector<WasmImport> imports_of(const CargoPackage& package, const CargoWorkspace& workspace,
                                   const FeatureState& features) {
  const Path folder = package.manifest.parent_path();
  const std::set<Path> sources = sources_that_mention_wasm(folder);
  if (sources.empty()) return {};
  std::map<Path, bool> in_wasm;
  visit_modules(package.source, features, [&](const ModuleFile& module, const Outline&) {
    in_wasm[module.file] |= !module.is_left_out;
  });
  std::vector<WasmImport> imports;
  for (const Path& source : sources) {
    // A macro may declare a file of src/ that no module leads to.
    const bool may_be_in_wasm = in_wasm.contains(source)
                                    ? in_wasm[source]
                                    : *source.lexically_relative(folder).begin() == "src";
    const Outline outline(read_text(source));
    for (const Syntax& node : outline.file().inside) {
      auto import = import_named_by(node, workspace, folder, source);
      if (!import) continue;
      import->importer = package.name;
      import->by_test = !may_be_in_wasm || is_left_out_of_wasm(node, features);
      import->folders.insert(import->folders.end(), {folder, source.parent_path()});
      imports.push_back(std::move(*import));
    }
  }
  return imports;
}

void add_with_dependencies(const CargoPackage& package, const CargoWorkspace& workspace,
                           std::set<std::string>& names) {
  if (!names.insert(package.name).second) return;
  for (const CargoPackage& other : workspace.packages) {
    if (std::ranges::count(package.dependencies, other.name) > 0)
      add_with_dependencies(other, workspace, names);
  }
}

// The package's features in the Wasm of each contract that compiles it.
std::vector<std::set<std::string>> builds_of(const CargoPackage& package,
                                             const CargoWorkspace& workspace,
                                             const FeaturesInWasm& features) {
  std::vector<std::set<std::string>> builds;
  for (const CargoPackage& contract : workspace.packages) {
    std::set<std::string> compiled;
    add_with_dependencies(contract, workspace, compiled);
    if (contract.is_contract && !contract.needs_testutils && compiled.contains(package.name))
      builds.push_back(features(contract)[package.name]);
  }
  return builds;
}

}  // namespace

std::vector<WasmImport> imports_in(const CargoWorkspace& workspace,
                                   const FeaturesInWasm& features) {
  std::vector<WasmImport> imports;
  for (const CargoPackage& package : workspace.packages) {
    std::optional<std::vector<std::set<std::string>>> builds;
    const FeatureState resolved = [&](const std::string& name) -> std::optional<bool> {
      if (!builds) builds = builds_of(package, workspace, features);
      const auto is_on = [&](const std::set<std::string>& build) { return build.contains(name); };
      if (std::ranges::none_of(*builds, is_on)) return false;
      return std::ranges::all_of(*builds, is_on) ? std::optional(true) : std::nullopt;
    };
    // Cargo is slow to resolve features, and most imports are for tests whatever those are.
    const std::vector<WasmImport> found = imports_of(package, workspace, unknown_features);
    const bool is_settled = !features || std::ranges::all_of(found, &WasmImport::by_test);
    append(imports, is_settled ? found : imports_of(package, workspace, resolved));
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
  std::set<std::string> planned;
  std::vector<CargoPackage> order;
  const std::function<void(const CargoPackage&)> add = [&](const CargoPackage& package) {
    if (!planned.insert(package.name).second) return;
    for (const WasmImport& import : imports_needed_by(package, workspace, imports)) {
      for (const CargoPackage& other : workspace.packages) {
        if (other.is_contract && other.library == import.library) add(other);
      }
    }
    order.push_back(package);
  };
  for (const CargoPackage& package : wanted) add(package);
  return order;
}

}  // namespace soroprof
