#include "project/files/files_read.h"

#include <algorithm>
#include <fstream>

#include "base/error.h"
#include "base/lists.h"
#include "base/text.h"
#include "project/cargo/cargo_config.h"
#include "project/cargo/wasm_imports.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

Path resolved_path(const Path& file) {
  std::error_code unreadable;
  return fs::weakly_canonical(file, unreadable);
}

// Another build may be adding and removing files, so nothing here fails on one that has gone.
std::vector<Path> entries_of(const Path& folder) {
  std::vector<Path> entries;
  std::error_code gone;
  for (fs::directory_iterator entry(folder, gone); entry != end(entry); entry.increment(gone))
    entries.push_back(*entry);
  return entries;
}

// A .d file begins with a rule for make: a target, a colon and the files, with spaces escaped.
std::vector<std::string> prerequisites_in(const Path& file) {
  std::string rule;
  std::getline(std::ifstream(file), rule);
  const std::size_t colon = rule.find(": ");
  if (colon == std::string::npos) return {};
  return mapped(split(replaced(rule.substr(colon + 2), "\\ ", "\n"), ' '),
                [](const std::string& word) { return replaced(word, "\n", " "); });
}

// Cargo adds a hash to the names of most files.
std::string without_hash(const Path& file) {
  const std::string stem = file.stem();
  return stem.substr(0, stem.rfind('-'));
}

class Records {
 public:
  Records(const CargoWorkspace& workspace, const std::vector<CargoPackage>& packages)
      : workspace_(workspace),
        packages_(packages),
        target_(resolved_path(workspace.target_folder)) {
    for (const CargoPackage& package : packages) append(crates_, package.targets);
  }

  FilesRead read() && {
    // A profile's folder is directly in ours, or one level down, under a Wasm target or the tests.
    for (const Path& outer : entries_of(workspace_.target_folder / "soroprof")) {
      read_profile(outer);
      for (const Path& inner : entries_of(outer)) read_profile(inner);
    }
    add_settings();
    return std::move(found_);
  }

 private:
  // A link in the mirror of imports leads to the real file. Anything else in the target folder is a
  // build's output, and is left out.
  void add(const Path& file) {
    const Path real = resolved_path(file);
    if (real.empty() || std::ranges::mismatch(target_, real).in1 == target_.end()) return;
    // A build script may name its whole package, where our own outputs may be too.
    (is_file(real / "Cargo.toml") ? found_.possible : found_.named).insert(real);
  }

  void add_rule(const Path& file) {
    for (const std::string& name : prerequisites_in(file)) {
      if (!name.empty()) add(workspace_.root / name);
    }
  }

  // Cargo's rule for a Wasm covers all of its local crates, patched ones included. rustc's rules in
  // deps are there for tests too, and after a build that failed.
  void read_profile(const Path& folder) {
    if (!is_folder(folder / ".fingerprint")) return;
    for (const Path& each : {folder, folder / "deps"}) {
      for (const Path& file : entries_of(each)) {
        if (file.extension() == ".d" && std::ranges::count(crates_, without_hash(file)) > 0)
          add_rule(file);
      }
    }
    for (const Path& run : entries_of(folder / "build")) {
      const auto package = std::ranges::find(packages_, without_hash(run), &CargoPackage::name);
      if (package != packages_.end() && package->build_script) read_script_run(*package, run);
    }
  }

  void read_script_run(const CargoPackage& package, const Path& run) {
    for (const Path& file : entries_of(run)) {
      if (file.extension() == ".d") add_rule(file);
    }
    std::ifstream output(run / "output");
    if (!output) return;
    const Path folder = package.manifest.parent_path();
    constexpr std::string_view changed = "rerun-if-changed=";
    bool says_when_to_run = false;
    for (std::string line; std::getline(output, line);) {
      if (!line.starts_with("cargo:")) continue;
      const std::string instruction = line.substr(line.starts_with("cargo::") ? 7 : 6);
      says_when_to_run = says_when_to_run || instruction.starts_with("rerun-if-");
      if (instruction.starts_with(changed)) add(folder / instruction.substr(changed.size()));
    }
    // Cargo then runs it again after a change to any file of the package.
    if (!says_when_to_run) found_.possible.insert(folder);
  }

  void add_settings() {
    for (const Path& file : std::set(found_.named)) {
      if (file.extension() != ".rs") continue;
      if (const auto manifest = find_manifest(file.parent_path())) add(*manifest);
    }
    const Path folder = workspace_.manifest.parent_path();
    for (const Path& file : possible_config_files(folder)) add(file);
    for (Path above = folder; above.has_relative_path(); above = above.parent_path()) {
      for (const char* name : {"rust-toolchain", "rust-toolchain.toml"}) add(above / name);
    }
    // A build may write this file too.
    found_.possible.insert(workspace_.root / "Cargo.lock");
    for (const WasmImport& import : imports_in(workspace_)) {
      if (std::ranges::count(workspace_.packages, import.library, &CargoPackage::library) == 0)
        add(import.file);
    }
  }

  const CargoWorkspace& workspace_;
  const std::vector<CargoPackage>& packages_;
  Path target_;
  std::vector<std::string> crates_;
  FilesRead found_;
};

}  // namespace

std::vector<CargoPackage> local_packages(const CargoWorkspace& workspace) {
  std::vector<CargoPackage> packages = workspace.packages;
  for (std::size_t i = 0; i < packages.size(); ++i) {
    for (const Path& folder : std::vector(packages[i].local_dependencies)) {
      const Path manifest = resolved_path(folder / "Cargo.toml");
      const auto is_it = [&](const CargoPackage& it) {
        return resolved_path(it.manifest) == manifest;
      };
      if (std::ranges::any_of(packages, is_it)) continue;
      // Cargo may build a crate that it cannot read as a workspace of its own.
      CargoPackage found{.manifest = manifest};
      refusal_of([&] {
        for (const CargoPackage& member : read_workspace(manifest).packages) {
          if (is_it(member)) found = member;
        }
      });
      packages.push_back(std::move(found));
    }
  }
  return packages;
}

std::set<Path> sources_of_wasm(const Path& wasm_file, const Path& workspace_root) {
  std::set<Path> sources;
  for (const std::string& name : prerequisites_in(Path(wasm_file).replace_extension(".d"))) {
    if (!name.empty()) sources.insert(resolved_path(workspace_root / name));
  }
  return sources;
}

FilesRead files_read(const CargoWorkspace& workspace, const std::vector<CargoPackage>& packages) {
  return Records(workspace, packages).read();
}

}  // namespace soroprof
