// The debug builds that `soroprof build` keeps, by the hash of the code section that they explain.
// stellar-cli edits a contract's other sections, so the file's own hash would not do.
#pragma once

#include <optional>

#include "base/files.h"
#include "base/user_folders.h"
#include "engine/symbols/origins.h"

namespace soroprof {

struct StoredSymbols {
  wasm::Module debug_build;
  std::optional<Origins> origins;  // Absent when the debug build's own code is what runs.
  Bytes code_hash;                 // Of the code section that they explain.
  bool imported = false;  // Then its paths are another machine's, and prove nothing of this one.
};

// Of a file of the store. Throws Malformed if it is damaged, or from a later version.
StoredSymbols parse_stored_symbols(Bytes file);

class SymbolStore {
 public:
  explicit SymbolStore(Path folder = data_folder() / "symbols") : folder_(std::move(folder)) {}

  void add(const wasm::Module& deployed, const StoredSymbols& symbols) const;
  // Leaves alone symbols for that code that were built here.
  void add_imported(const StoredSymbols& symbols) const;
  [[nodiscard]] std::vector<Path> files() const;
  // Throws as parse_stored_symbols does.
  [[nodiscard]] std::optional<StoredSymbols> find(const wasm::Module& deployed) const;
  [[nodiscard]] Path file_for(const wasm::Module& deployed) const;

 private:
  Path folder_;
};

// Many files of a symbol store in one, to move between machines. docs/formats.md describes it.
Bytes make_bundle(const std::vector<Bytes>& store_files);

// Checks them all first, so that a damaged bundle adds nothing. Returns how many there were.
std::size_t import_bundle(const Path& file, const SymbolStore& store);

}  // namespace soroprof
