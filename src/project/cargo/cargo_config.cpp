#include "project/cargo/cargo_config.h"

#include <set>

#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

using Keys = std::vector<std::string>;

struct TomlFile {
  Path path;
  Json root;
};

TomlFile read_toml_file(const Path& path) { return {path, parse_toml(read_text(path), path).root}; }

// The nearest comes first.
std::vector<TomlFile> config_files(const CargoWorkspace& workspace) {
  std::vector<Path> files = possible_config_files(workspace.manifest.parent_path());
  std::erase_if(files, [](const Path& file) { return !is_file(file); });
  return mapped(files, read_toml_file);
}

// Null if there is none.
const Json& value_at(const TomlFile& file, const Keys& keys) {
  const Json* value = &file.root;
  for (const std::string& key : keys) value = &optional_field(*value, key);
  return *value;
}

// `own` gives the value at some keys of the configuration, or null.
Json inherited_setting(std::string profile, const Keys& keys,
                       const std::function<Json(const Keys&)>& own) {
  for (std::set<std::string> seen; seen.insert(profile).second;) {
    Keys whole{"profile", profile};
    append(whole, keys);
    if (Json value = own(whole); !value.is_null()) return value;
    if (const Json parent = own({"profile", profile, "inherits"}); parent.is_string())
      profile = string_of(parent);
  }
  return {};
}

}  // namespace

std::vector<Path> possible_config_files(const Path& folder) {
  std::vector<Path> folders;
  for (Path above = folder; above.has_relative_path(); above = above.parent_path())
    folders.push_back(above / ".cargo");
  folders.push_back(cargo_home());
  std::vector<Path> files;
  for (const Path& each : folders)
    files.insert(files.end(), {each / "config", each / "config.toml"});
  return files;
}

std::string users_rustc_wrapper(const CargoWorkspace& workspace) {
  for (const char* variable : {"RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER"}) {
    if (const auto wrapper = environment(variable)) return *wrapper;
  }
  for (const TomlFile& file : config_files(workspace)) {
    const Json& wrapper = value_at(file, {"build", "rustc-wrapper"});
    if (!wrapper.is_string()) continue;
    const Path program = string_of(wrapper);
    return program.has_parent_path() ? file.path.parent_path().parent_path() / program : program;
  }
  return "";
}

void add_rustc_wrapper(std::map<std::string, std::string>& variables, const Path& wrapper,
                       const CargoWorkspace& workspace) {
  variables["SOROPROF_NEXT_WRAPPER"] = variables.contains("RUSTC_WRAPPER")
                                           ? variables["RUSTC_WRAPPER"]
                                           : users_rustc_wrapper(workspace);
  variables["RUSTC_WRAPPER"] = wrapper;
}

// A variable overrides a config file, and that overrides the manifest.
Json profile_setting(const CargoWorkspace& workspace, const std::string& profile,
                     const Keys& keys) {
  std::vector<TomlFile> files = config_files(workspace);
  files.push_back(read_toml_file(workspace.root / "Cargo.toml"));
  return inherited_setting(profile, keys, [&](const Keys& whole) -> Json {
    const std::string variable = "CARGO_" + uppercase(replaced(joined(whole, "_"), "-", "_"));
    if (const auto given = environment(variable.c_str()))
      return Json::accept(*given) ? parse_json(*given) : Json(*given);
    for (const TomlFile& file : files) {
      if (const Json& value = value_at(file, whole); !value.is_null()) return value;
    }
    return {};
  });
}

Json manifest_profile_setting(const Path& manifest, const std::string& profile, const Keys& keys) {
  const TomlFile file = read_toml_file(manifest);
  return inherited_setting(profile, keys, [&](const Keys& whole) { return value_at(file, whole); });
}

bool strips_names(const CargoWorkspace& workspace, const std::string& profile) {
  const Json strip = profile_setting(workspace, profile, {"strip"});
  return strip == "symbols" || strip == true;
}

std::vector<std::string> configs_with_stack_flag(const CargoWorkspace& workspace) {
  std::vector<std::string> found;
  for (const TomlFile& file : config_files(workspace)) {
    if (to_text(file.root).find("stack-size=") != std::string::npos)
      add_once(found, file.path.string());
  }
  return found;
}

}  // namespace soroprof
