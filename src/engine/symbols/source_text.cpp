#include "engine/symbols/source_text.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"
#include "base/toml_table.h"

namespace soroprof {
namespace {

// Drops the version from `soroban-sdk-27.0.6`, or the hash from a checkout's `name-0123abcd`.
std::string crate_of_package(const std::string& package) {
  std::size_t end = package.find('.');
  end = package.rfind('-', end);
  return replaced(package.substr(0, end), "-", "_");
}

// stellar-cli remaps paths to start at the registry's own folder: its host, a dash and a hash.
// Being relative, they then seem to lie in the workspace.
bool is_registry_folder(const std::string& name) {
  constexpr std::size_t hash_digits = 16;
  const std::size_t dash = name.find_last_not_of("0123456789abcdef");
  return dash != std::string::npos && name[dash] == '-' && name.size() - dash - 1 == hash_digits &&
         name.find('.') < dash;
}

std::optional<SourcePath> as_library(const std::vector<std::string>& parts) {
  const auto from = [&](std::size_t index) {
    return joined({parts.begin() + static_cast<std::ptrdiff_t>(index), parts.end()}, "/");
  };
  const auto is = [&](std::size_t index, std::string_view name) {
    return index < parts.size() && parts[index] == name;
  };
  // A remapped path is relative, so DWARF puts it below the folder of the crate that inlined it.
  for (std::size_t i = parts.size() - std::min<std::size_t>(parts.size(), 2); i-- > 0;) {
    const bool in_toolchain =
        i >= 2 && (is(i - 2, "rustc") || (is(i - 2, "src") && is(i - 1, "rust")));
    if (is(i, "library") && in_toolchain)
      return SourcePath{from(i), replaced(parts[i + 1], "-", "_")};
    const bool is_registry =
        (i >= 2 && is(i - 2, "registry") && is(i - 1, "src")) || is_registry_folder(parts[i]);
    const bool is_other_package = (i >= 1 && is(i - 1, "rust") && is(i, "deps")) ||
                                  (i >= 1 && is(i - 1, "git") && is(i, "checkouts"));
    if (is_registry || is_other_package)
      return SourcePath{from(i + 1), crate_of_package(parts[i + 1])};
  }
  return std::nullopt;
}

namespace fs = std::filesystem;

// Links are followed first, so that none can lead out.
bool is_inside(const Path& path, const Path& folder) {
  std::error_code path_failure;
  std::error_code folder_failure;
  const Path inner = fs::canonical(path, path_failure);
  const Path outer = fs::canonical(folder, folder_failure);
  return !path_failure && !folder_failure && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

std::optional<std::string> read_source(const Path& workspace, const std::string& file) {
  std::error_code ignored;
  const Path path = fs::canonical(workspace / file, ignored);
  if (path.extension() != ".rs" || !is_file(path) || !is_inside(path, workspace) ||
      !is_present(workspace / "Cargo.toml")) {
    return std::nullopt;
  }
  return read_text(path);
}

// The name of the library of the package that holds a file.
std::string crate_of_file(const Path& workspace, const Path& file) {
  Path folder = file.parent_path();
  while (!folder.empty() && !is_file(workspace / folder / "Cargo.toml"))
    folder = folder.parent_path();
  const Path manifest = workspace / folder / "Cargo.toml";
  try {
    const Json root = parse_toml(read_text(manifest), manifest).root;
    for (const char* table : {"lib", "package"}) {
      const Json& name = optional_field(optional_field(root, table), "name");
      if (name.is_string()) return replaced(string_of(name), "-", "_");
    }
    return "";
  } catch (const Error&) {
    return "";
  }
}

// Most crates have a src/lib.rs, so a file's being there does not show that it is the one meant.
std::optional<std::string> read_in_working_checkout(const SymbolTable& table,
                                                    const std::string& file) {
  if (table.crate.empty()) return std::nullopt;
  std::error_code ignored;
  for (Path folder = fs::current_path(ignored); folder.has_relative_path();
       folder = folder.parent_path()) {
    const auto text = read_source(folder, file);
    if (text && std::ranges::any_of(table.files, [&](const Path& each) {
          return each.is_relative() && is_file(folder / each) &&
                 crate_of_file(folder, each) == table.crate;
        }))
      return text;
  }
  return std::nullopt;
}

// The end of the path, starting at the folder that holds `src`, or else at the file's own folder.
std::string within_package(const Path& file) {
  const std::vector<std::string> parts = split(file.generic_string(), '/');
  const auto source = std::find(parts.rbegin(), parts.rend(), "src");
  const std::ptrdiff_t wanted = source == parts.rend() ? 2 : source - parts.rbegin() + 2;
  const std::ptrdiff_t kept = std::min(wanted, std::max<std::ptrdiff_t>(std::ssize(parts) - 1, 1));
  return "…/" + joined({parts.end() - kept, parts.end()}, "/");
}

std::optional<std::string> built_in(const SymbolTable& table, const std::string& file) {
  const auto found = table.built_in_source.find(file);
  return found == table.built_in_source.end() ? std::nullopt
                                              : std::optional(joined(found->second, "\n"));
}

}  // namespace

std::optional<std::string> author_source(const SymbolTable& table, const std::string& file) {
  if (!table.built_in_source.empty()) return built_in(table, file);
  if (table.workspace.empty()) return read_in_working_checkout(table, file);
  if (!table.workspace_is_ours && !is_inside(".", table.workspace)) return std::nullopt;
  return read_source(table.workspace, file);
}

std::optional<std::string> local_source(const SymbolTable& table, const std::string& file) {
  if (!table.built_in_source.empty()) return built_in(table, file);
  const auto text = table.workspace.empty() ? std::nullopt : read_source(table.workspace, file);
  return text ? text : read_in_working_checkout(table, file);
}

bool was_built_in(const Path& workspace, const Path& wasm_file) {
  if (!workspace.is_absolute()) return false;
  if (is_inside(wasm_file, workspace)) return true;
  const Path record = Path(wasm_file).replace_extension(".d");
  return is_file(record) && read_file(record).find(" " + replaced(workspace.string(), " ", "\\ ") +
                                                   "/") != std::string::npos;
}

SourcePath classify_path(const std::string& path, const std::string& workspace) {
  const auto normal = [](const std::string& text) {
    return std::filesystem::path(replaced(text, "\\", "/")).lexically_normal();
  };
  const std::filesystem::path file = normal(path);
  if (auto library = as_library(split(file.generic_string(), '/'))) return std::move(*library);
  const Path root = normal(workspace);
  const Path relative = workspace.empty() ? "" : file.lexically_relative(root);
  if (relative.empty())
    return {file.is_absolute() ? within_package(file) : file.generic_string(), ""};
  // A relative path that climbs as high as /home would name a home folder on its way down again.
  constexpr std::ptrdiff_t parts_of_a_home = 3;
  const bool is_far =
      root.is_absolute() && *relative.begin() == ".." &&
      std::distance(root.begin(), std::ranges::mismatch(root, file).in1) < parts_of_a_home;
  return {is_far ? within_package(file) : relative.generic_string(), ""};
}

}  // namespace soroprof
