// Lets crates import our builds from the paths that they name, with nothing written there.
//
// Those paths are where the user's own build goes, and what is deployed next. So a crate that
// imports is compiled in a mirror of the folders around it, made of links, in which just those
// files differ.
#pragma once

#include <map>

#include "project/cargo/wasm_imports.h"

namespace soroprof {

class ImportOverlay {
 public:
  // All that it makes is in `folder`.
  ImportOverlay(const Path& folder, const CargoWorkspace& workspace,
                const std::vector<WasmImport>& imports);

  // Returns whether the importer has seen other bytes there, and so must be compiled again.
  [[nodiscard]] bool supply(const WasmImport& import, ByteView wasm) const;
  // Environment variables for Cargo. There are none if nothing imports.
  [[nodiscard]] const std::map<std::string, std::string>& variables() const { return variables_; }

 private:
  [[nodiscard]] Path mirrored(const Path& path) const;

  Path mirror_;
  Path top_;  // The highest folder that is mirrored.
  std::map<std::string, std::string> variables_;
};

}  // namespace soroprof
