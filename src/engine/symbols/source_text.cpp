#include "engine/symbols/source_text.h"

#include <algorithm>

#include "base/text.h"

namespace soroprof {
namespace {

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
  if (path.extension() != ".rs" || !fs::is_regular_file(path, ignored) ||
      !is_inside(path, workspace) || !fs::exists(workspace / "Cargo.toml", ignored)) {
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
  std::error_code ignored;
  return fs::is_regular_file(record, ignored) &&
         read_file(record).find(" " + replaced(workspace.string(), " ", "\\ ") + "/") !=
             std::string::npos;
}

}  // namespace soroprof
