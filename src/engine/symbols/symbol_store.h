// The symbols of what soroprof has built, by the hash of the code section that they explain.
// stellar-cli edits a contract's other sections, so the file's own hash would not do.
#pragma once

#include <optional>

#include "base/files.h"
#include "base/user_folders.h"
#include "engine/symbols/origins.h"
#include "model/symbol_table.h"

namespace soroprof {

struct StoredSymbols {
  wasm::Module debug_build;
  std::optional<Origins> origins;  // Absent when the debug build's own code is what runs.
  Bytes code_hash;                 // Of the code section that they explain.
  bool imported = false;  // Then its paths are another machine's, and prove nothing of this one.
  std::optional<SymbolTable> exported_table;  // A bundle has this in place of the DWARF.

  // The symbols of the debug build's own code, before `origins` move them. Throws UnusableDwarf.
  [[nodiscard]] SymbolTable table() const;
};

// Reads a file of the store. Throws Malformed if it is damaged, or from a later version.
StoredSymbols parse_stored_symbols(Bytes file);

// Every save under --watch makes a build, so not all symbols can be stored for ever. They start in
// the folder `recent`, which has a bound on its size and loses the least recently used first.
// `keep` moves them out of it, and they are then never removed.
class SymbolStore {
 public:
  explicit SymbolStore(Path folder = data_folder() / "symbols",
                       std::uint64_t max_recent_bytes = std::uint64_t{256} << 20)
      : folder_(std::move(folder)), max_recent_bytes_(max_recent_bytes) {}

  void add(const wasm::Module& deployed, const StoredSymbols& symbols) const;
  // Keeps for ever the symbols that were added for code that may be deployed. Returns their file.
  [[nodiscard]] Path keep(const wasm::Module& deployed) const;
  // Imported symbols are kept for ever, but never replace kept symbols that were built here.
  void add_imported(const StoredSymbols& symbols) const;
  // One file for each code section.
  [[nodiscard]] std::vector<Path> files() const;
  // Throws as parse_stored_symbols does.
  [[nodiscard]] std::optional<StoredSymbols> find(const wasm::Module& deployed) const;
  // The recent one if there are two, since its lines are those of the newer source.
  [[nodiscard]] Path file_for(const wasm::Module& deployed) const;

 private:
  [[nodiscard]] Path recent_folder() const { return folder_ / "recent"; }

  Path folder_;
  std::uint64_t max_recent_bytes_;
};

// Many files of a symbol store in one, to move between machines. docs/files.md describes it.
Bytes make_bundle(const std::vector<StoredSymbols>& builds);

// Checks all of its symbols first, so that a damaged bundle adds nothing. Returns how many there
// were.
std::size_t import_bundle(const Path& file, const SymbolStore& store);

}  // namespace soroprof
