#include "engine/symbols/source_text.h"

#include <algorithm>
#include <filesystem>

#include "base/text.h"

namespace soroprof {
namespace {

// `soroban-sdk-27.0.6` and a checkout's `name-0123abcd` both end in something that is no name.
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

std::optional<std::string> built_in(const SymbolTable& table, const std::string& file) {
  const auto found = table.built_in_source.find(file);
  return found == table.built_in_source.end() ? std::nullopt
                                              : std::optional(joined(found->second, "\n"));
}

}  // namespace

std::optional<std::string> author_source(const SymbolTable& table, const std::string& file) {
  if (!table.built_in_source.empty()) return built_in(table, file);
  if (table.workspace.empty() || !(table.workspace_is_ours || is_inside(".", table.workspace)))
    return std::nullopt;
  return read_source(table.workspace, file);
}

std::optional<std::string> local_source(const SymbolTable& table, const std::string& file) {
  if (!table.built_in_source.empty()) return built_in(table, file);
  const auto text = read_source(table.workspace, file);
  return text ? text : read_source(".", file);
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
  const std::filesystem::path relative = file.lexically_relative(normal(workspace));
  return {(workspace.empty() || relative.empty() ? file : relative).generic_string(), ""};
}

}  // namespace soroprof
