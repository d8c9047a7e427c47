// The debug builds that `soroprof build` keeps, by the hash of the code section that they explain.
// stellar-cli edits a contract's other sections, so the file's own hash would not do.
#pragma once

#include <optional>

#include "base/files.h"
#include "symbols/origins.h"

namespace soroprof {

struct StoredSymbols {
  wasm::Module debug_build;
  std::optional<Origins> origins;  // Absent when the debug build's own code is what runs.
};

class SymbolStore {
 public:
  explicit SymbolStore(Path folder = data_folder() / "symbols") : folder_(std::move(folder)) {}

  void add(const wasm::Module& deployed, const StoredSymbols& symbols) const;
  // Throws Malformed for a file that is damaged, or from a later version.
  [[nodiscard]] std::optional<StoredSymbols> find(const wasm::Module& deployed) const;
  [[nodiscard]] Path file_for(const wasm::Module& deployed) const;

 private:
  Path folder_;
};

}  // namespace soroprof
