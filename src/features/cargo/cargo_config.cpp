#include "features/cargo/cargo_config.h"

#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

// The nearest comes first.
std::vector<Path> config_files(const Path& folder) {
  std::vector<Path> folders;
  for (Path above = folder; above.has_relative_path(); above = above.parent_path())
    folders.push_back(above / ".cargo");
  folders.push_back(cargo_home());
  std::vector<Path> files;
  for (const Path& each : folders) {
    for (const char* name : {"config", "config.toml"}) {
      if (is_file(each / name)) files.push_back(each / name);
    }
  }
  return files;
}

// The nearest comes last, as when Cargo joins their lists.
std::vector<Json> configs_of(const CargoWorkspace& workspace) {
  std::vector<Json> configs =
      mapped(config_files(workspace.manifest.parent_path()),
             [](const Path& file) { return parse_toml(read_text(file), file).root; });
  std::ranges::reverse(configs);
  return configs;
}

}  // namespace

std::string users_rustc_wrapper(const CargoWorkspace& workspace) {
  for (const char* variable : {"RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"}) {
    if (const auto wrapper = environment(variable)) return *wrapper;
  }
  for (const Path& file : config_files(workspace.manifest.parent_path())) {
    const Json config = parse_toml(read_text(file), file).root;
    const Json& wrapper = optional_field(optional_field(config, "build"), "rustc-wrapper");
    if (!wrapper.is_string()) continue;
    const Path program = string_of(wrapper);
    return program.has_parent_path() ? file.parent_path().parent_path() / program : program;
  }
  return "";
}

Json profile_setting(const CargoWorkspace& workspace, std::string profile,
                     const std::vector<std::string>& keys) {
  const Path manifest = workspace.root / "Cargo.toml";
  const Json root = parse_toml(read_text(manifest), manifest).root;
  while (true) {
    const std::string variable =
        "CARGO_PROFILE_" + uppercase(replaced(profile + "_" + joined(keys, "_"), "-", "_"));
    if (const auto given = environment(variable.c_str()))
      return Json::accept(*given) ? parse_json(*given) : Json(*given);
    const Json& table = optional_field(optional_field(root, "profile"), profile);
    const Json* value = &table;
    for (const std::string& key : keys) value = &optional_field(*value, key);
    if (!value->is_null() || !table.contains("inherits")) return *value;
    profile = string_of(field(table, "inherits"));
  }
}

bool strips_names(const CargoWorkspace& workspace, const std::string& profile) {
  const Json strip = profile_setting(workspace, profile, {"strip"});
  return strip == "symbols" || strip == true;
}

bool has_target_flags(const CargoWorkspace& workspace, const std::string& target) {
  return std::ranges::any_of(configs_of(workspace), [&](const Json& config) {
    return !optional_field(optional_field(optional_field(config, "target"), target), "rustflags")
                .empty();
  });
}

std::vector<std::string> flags_to_keep(const CargoWorkspace& workspace, const std::string& target) {
  std::vector<std::string> flags;
  if (has_target_flags(workspace, target)) return flags;
  for (const Json& config : configs_of(workspace)) {
    const Json& given = optional_field(optional_field(config, "build"), "rustflags");
    append(flags, given.is_string() ? split(string_of(given), ' ') : mapped(given, string_of));
  }
  append(flags, split(environment("CARGO_BUILD_RUSTFLAGS").value_or(""), ' '));
  std::erase(flags, "");
  return flags;
}

}  // namespace soroprof
