#include "project/cargo/cargo_workspace.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/lists.h"
#include "base/text.h"
#include "model/verdict.h"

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
    if (holds(kinds, "custom-build")) {
      package.build_script = string_of(field(target, "src_path"));
      continue;
    }
    package.targets.push_back(replaced(string_of(field(target, "name")), "-", "_"));
    if (!holds(kinds, "cdylib") && !holds(kinds, "lib") && !holds(kinds, "rlib")) continue;
    package.library = package.targets.back();
    package.is_contract = holds(kinds, "cdylib");
    package.source = string_of(field(target, "src_path"));
  }
  const Json& ours = optional_field(optional_field(json, "metadata"), "soroprof");
  if (const Json& size = optional_field(ours, accepted_stack_key); size.is_number_unsigned())
    package.accepted_stack_size = to_unsigned(size);
  for (const auto& feature : field(json, "features").items())
    package.features.push_back(feature.key());
  for (const Json& dependency : field(json, "dependencies")) {
    (optional_field(dependency, "kind") == "dev" ? package.dev_dependencies : package.dependencies)
        .push_back(string_of(field(dependency, "name")));
    if (const Json& folder = optional_field(dependency, "path"); !folder.is_null())
      package.local_dependencies.emplace_back(string_of(folder));
    if (optional_field(dependency, "kind").is_null() &&
        optional_field(dependency, "target").is_null() && field(dependency, "optional") == false &&
        holds(field(dependency, "features"), "testutils"))
      package.needs_testutils = true;
  }
  return package;
}

// `holder` is the workspace itself or one of its packages.
void add_accepted(const Json& holder, const Path& manifest, CargoWorkspace& workspace) {
  const Json& ours = optional_field(optional_field(holder, "metadata"), "soroprof");
  // One name is taken as a list of one, as a scenario takes it.
  for (const Json& name : optional_field(ours, "accept")) {
    const std::string text = name.is_string() ? string_of(name) : to_text(name);
    if (const auto error = refusal_of([&] { check_unknown_name(text); }))
      throw Error(manifest.string() + ": " + error->what(), error->remedy);
    workspace.accepted_unknowns.push_back(text);
  }
  const Json& counts = optional_field(ours, "must_fit");
  for (const auto& [name, count] : counts.items()) {
    if (!counts.is_object() || !count.is_number_unsigned())
      throw Error(fmt::format("{}: must_fit cannot hold {}", manifest.string(),
                              clipped(to_text(count), 40)),
                  R"(Write a table of whole numbers, as in must_fit = { "farm::deposit" = 200 }.)");
    workspace.must_fit[name] = to_unsigned(count);
  }
}

Json cargo_metadata(const Path& manifest, const std::vector<std::string>& options) {
  Launch cargo{.words = {"cargo", "metadata", "--format-version=1", "--manifest-path", manifest},
               .folder = manifest.parent_path()};
  append(cargo.words, options);
  return parse_json(run_cargo(cargo, "Cargo cannot read " + manifest.string()));
}

}  // namespace

Path cargo_home() {
  return environment("CARGO_HOME").value_or(environment("HOME").value_or("") + "/.cargo");
}

void send_output_to(Launch& cargo, const Path& folder) {
  cargo.words.insert(cargo.words.end(), {"--target-dir", folder});
  cargo.environment["CARGO_BUILD_BUILD_DIR"] = folder;
}

std::string run_cargo(const Launch& cargo, const std::string& failure) {
  Finished finished = run_program(cargo);
  if (finished.code != 0) throw Error(failure, "Its message is above.");
  return std::move(finished.output);
}

void clean_packages(Launch clean, const std::vector<std::string>& packages) {
  if (packages.empty()) return;
  clean.words.emplace_back("--quiet");
  for (const std::string& package : packages) clean.words.push_back("--package=" + package);
  run_cargo(clean, "Cargo could not clean the builds of " + listed(packages));
}

void clean_if_changed(const Path& stamp_file, ByteView stamp, const Launch& clean,
                      const std::vector<std::string>& packages) {
  if (is_file(stamp_file) && read_file(stamp_file) == stamp) return;
  if (is_file(stamp_file)) clean_packages(clean, packages);
  write_file(stamp_file, stamp);
}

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
  const Json json = cargo_metadata(workspace.manifest, {"--no-deps"});
  workspace.root = string_of(field(json, "workspace_root"));
  workspace.target_folder = string_of(field(json, "target_directory"));
  add_accepted(json, workspace.root / "Cargo.toml", workspace);
  for (const Json& package : field(json, "packages")) {
    workspace.packages.push_back(
        package_of(package, optional_field(json, "workspace_default_members")));
    add_accepted(package, workspace.packages.back().manifest, workspace);
  }
  return workspace;
}

std::vector<ResolvedCrate> resolved_crates(const CargoWorkspace& workspace,
                                           const std::vector<std::string>& cargo_options) {
  const Json json = cargo_metadata(workspace.manifest, cargo_options);
  std::map<std::string, std::vector<std::string>> features;
  for (const Json& node : field(field(json, "resolve"), "nodes"))
    features[string_of(field(node, "id"))] = mapped(field(node, "features"), string_of);
  return mapped(field(json, "packages"), [&](const Json& package) {
    return ResolvedCrate{string_of(field(package, "name")), string_of(field(package, "version")),
                         Path(string_of(field(package, "manifest_path"))).parent_path(),
                         features[string_of(field(package, "id"))]};
  });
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
