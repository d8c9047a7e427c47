#include "features/cargo/cargo_workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/process.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

namespace fs = std::filesystem;

Path manifest_of(const Path& crate) {
  if (is_file(crate)) return fs::canonical(crate);
  if (const auto manifest = find_manifest(crate)) return *manifest;
  throw Error(fmt::format("there is no Cargo.toml in '{}'", crate.string()),
              "Name the folder of a contract's crate, or of its workspace.");
}

bool holds(const Json& list, const Json& item) {
  return std::find(list.begin(), list.end(), item) != list.end();
}

CargoPackage package_of(const Json& json, const Json& default_members) {
  CargoPackage package{
      .name = string_of(field(json, "name")),
      .manifest = string_of(field(json, "manifest_path")),
      .is_default = default_members.is_null() || holds(default_members, field(json, "id"))};
  for (const Json& target : field(json, "targets")) {
    const Json& kinds = field(target, "kind");
    if (!holds(kinds, "cdylib") && !holds(kinds, "lib") && !holds(kinds, "rlib")) continue;
    package.library = replaced(string_of(field(target, "name")), "-", "_");
    package.is_contract = holds(kinds, "cdylib");
  }
  for (const auto& feature : field(json, "features").items())
    package.features.push_back(feature.key());
  for (const Json& dependency : field(json, "dependencies")) {
    if (optional_field(dependency, "kind") != "dev")
      package.dependencies.push_back(string_of(field(dependency, "name")));
  }
  return package;
}

}  // namespace

std::optional<Path> find_manifest(const Path& folder) {
  std::error_code ignored;
  for (Path above = fs::canonical(folder, ignored); above.has_relative_path();
       above = above.parent_path()) {
    if (is_present(above / "Cargo.toml")) return above / "Cargo.toml";
  }
  return std::nullopt;
}

CargoWorkspace read_workspace(const Path& crate) {
  CargoWorkspace workspace{manifest_of(crate)};
  if (!find_program("cargo"))
    throw SystemError("cargo is not on the PATH",
                      "Install Rust with rustup, then run: rustup target add wasm32v1-none");
  const Finished metadata =
      run_program({.words = {"cargo", "metadata", "--no-deps", "--format-version=1",
                             "--manifest-path", workspace.manifest},
                   .folder = workspace.manifest.parent_path()});
  if (metadata.code != 0)
    throw Error("Cargo cannot read " + workspace.manifest.string(), "Its message is above.");
  const Json json = parse_json(metadata.output);
  workspace.root = string_of(field(json, "workspace_root"));
  workspace.target_folder = string_of(field(json, "target_directory"));
  for (const Json& package : field(json, "packages"))
    workspace.packages.push_back(
        package_of(package, optional_field(json, "workspace_default_members")));
  return workspace;
}

bool strips_names(const CargoWorkspace& workspace, std::string profile) {
  const Path manifest = workspace.root / "Cargo.toml";
  const Json root = parse_toml(read_text(manifest), manifest).root;
  // Cargo has built with it by now, so what it inherits from comes to an end.
  while (true) {
    const std::string variable =
        "CARGO_PROFILE_" + uppercase(replaced(profile, "-", "_")) + "_STRIP";
    if (const auto given = environment(variable.c_str()))
      return given == "symbols" || given == "true";
    const Json& table = optional_field(optional_field(root, "profile"), profile);
    if (const Json& strip = optional_field(table, "strip"); !strip.is_null())
      return strip == "symbols" || strip == true;
    if (!table.contains("inherits")) return false;
    profile = string_of(field(table, "inherits"));
  }
}

std::vector<CargoPackage> chosen_packages(const CargoWorkspace& workspace,
                                          const std::string& name) {
  std::vector<CargoPackage> contracts;
  std::vector<std::string> names;
  for (const CargoPackage& package : workspace.packages) {
    const bool is_meant =
        name.empty() ? package.manifest == workspace.manifest : package.name == name;
    if (is_meant && !package.library.empty()) return {package};
    if (package.is_contract && package.is_default) contracts.push_back(package);
    if (package.is_contract) names.push_back(package.name);
  }
  if (name.empty() && !contracts.empty()) return contracts;
  throw Error(fmt::format("the workspace at {} has no contract{}", workspace.root.string(),
                          name.empty() ? " to build" : " '" + name + "'"),
              names.empty() ? R"(A contract's Cargo.toml has crate-type = ["cdylib"] under [lib].)"
                            : "It has " + listed(names, 30) + ".");
}

}  // namespace soroprof
