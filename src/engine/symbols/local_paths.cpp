#include "engine/symbols/local_paths.h"

#include "base/crypto.h"
#include "base/disk_cache.h"
#include "base/user_folders.h"
#include "engine/symbols/source_text.h"

namespace soroprof {
namespace {

DiskCache workspace_notes() {
  constexpr std::uint64_t room_for_some_thousands = 256 << 10;
  return {cache_folder() / "workspaces", room_for_some_thousands};
}

// A trace can give any text as the hash of a Wasm, so that is not fit to name a file.
std::string note_name(const std::string& wasm) { return to_hex(sha256(wasm)); }

}  // namespace

SymbolTable without_local_paths(SymbolTable table) {
  // An earlier release kept the whole path of a file outside the workspace.
  for (std::string& file : table.files) {
    if (file.starts_with("../") || file.starts_with('/'))
      file = classify_path(Path(table.workspace) / file, table.workspace).shown;
  }
  table.workspace.clear();
  return table;
}

void remember_workspaces(const Symbols& symbols) {
  for (const auto& [wasm, table] : symbols) {
    if (!is_folder(table.workspace)) continue;
    DiskCache notes = workspace_notes();
    if (notes.find(note_name(wasm)) != table.workspace)
      notes.keep(note_name(wasm), table.workspace);
  }
}

void recall_workspaces(Symbols& symbols) {
  for (auto& [wasm, table] : symbols) {
    if (!table.workspace.empty() || !table.has_lines()) continue;
    const std::string noted = workspace_notes().find(note_name(wasm)).value_or("");
    if (is_folder(noted)) table.workspace = noted;
  }
}

}  // namespace soroprof
