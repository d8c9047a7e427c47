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

  // Of the debug build's own code. Throws UnusableDwarf.
  [[nodiscard]] SymbolTable table() const;
};

// Of a file of the store. Throws Malformed if it is damaged, or from a later version.
StoredSymbols parse_stored_symbols(Bytes file);

// Every save under --watch makes a build, so a build's symbols are at first only among the recent
// ones, of which those that were used longest ago make room. Those that are kept are never removed.
class SymbolStore {
 public:
  explicit SymbolStore(Path folder = data_folder() / "symbols",
                       std::uint64_t max_recent_bytes = std::uint64_t{256} << 20)
      : folder_(std::move(folder)), max_recent_bytes_(max_recent_bytes) {}

  void add(const wasm::Module& deployed, const StoredSymbols& symbols) const;
  // For code that may be deployed, once it has been added. Returns where they now are.
  [[nodiscard]] Path keep(const wasm::Module& deployed) const;
  // They are kept. It leaves alone kept symbols for that code that were built here.
  void add_imported(const StoredSymbols& symbols) const;
  // One for each code.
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

// Many files of a symbol store in one, to move between machines. docs/formats.md describes it.
Bytes make_bundle(const std::vector<Bytes>& store_files);

// Checks them all first, so that a damaged bundle adds nothing. Returns how many there were.
std::size_t import_bundle(const Path& file, const SymbolStore& store);

}  // namespace soroprof
