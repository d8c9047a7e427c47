#include "project/cargo/cargo_config.h"

#include "base/lists.h"
#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

std::vector<Path> config_files(const Path& folder) {
  std::vector<Path> files = possible_config_files(folder);
  std::erase_if(files, [](const Path& file) { return !is_file(file); });
  return files;
}

// The value at `keys` in that very profile, or null. A config file overrides the manifest.
Json own_setting(const CargoWorkspace& workspace, const std::string& profile,
                 const std::vector<std::string>& keys) {
  const std::string variable =
      "CARGO_PROFILE_" + uppercase(replaced(profile + "_" + joined(keys, "_"), "-", "_"));
  if (const auto given = environment(variable.c_str()))
    return Json::accept(*given) ? parse_json(*given) : Json(*given);
  std::vector<Path> files = config_files(workspace.manifest.parent_path());
  files.push_back(workspace.root / "Cargo.toml");
  for (const Path& file : files) {
    const Json root = parse_toml(read_text(file), file).root;
    const Json* value = &optional_field(optional_field(root, "profile"), profile);
    for (const std::string& key : keys) value = &optional_field(*value, key);
    if (!value->is_null()) return *value;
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
  while (true) {
    if (Json value = own_setting(workspace, profile, keys); !value.is_null()) return value;
    const Json parent = own_setting(workspace, profile, {"inherits"});
    if (parent.is_null()) return {};
    profile = string_of(parent);
  }
}

bool strips_names(const CargoWorkspace& workspace, const std::string& profile) {
  const Json strip = profile_setting(workspace, profile, {"strip"});
  return strip == "symbols" || strip == true;
}

std::vector<std::string> configs_with_stack_flag(const CargoWorkspace& workspace) {
  std::vector<std::string> found;
  for (const Path& file : config_files(workspace.manifest.parent_path())) {
    if (to_text(parse_toml(read_text(file), file).root).find("stack-size=") != std::string::npos)
      add_once(found, file.string());
  }
  return found;
}

}  // namespace soroprof
