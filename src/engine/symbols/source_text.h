// Source files: whose each one is, and the text of the author's own.
#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "model/symbol_table.h"

namespace soroprof {

// Whose a source file is, told from its path in DWARF.
struct SourcePath {
  // The author's are relative to the workspace. A library's start at its package, and so are the
  // same on every machine: `soroban-sdk-27.0.6/src/vec.rs`, `library/core/src/num/mod.rs`.
  // One that is far from the workspace is `…/package/src/lib.rs`, and so names no home folder.
  std::string shown;
  std::string library;  // The crate's name; empty for the author's own code.
};

SourcePath classify_path(const std::string& path, const std::string& workspace);

// The text of a file for a page. Pages are shared, and debug information can name any path. So the
// file must be Rust, and inside a workspace that is known to be the user's: the one that they are
// working in, or one that built the Wasm on this machine. If the symbols name no workspace, the
// current one is used, provided that it has the crate.
std::optional<std::string> author_source(const SymbolTable& table, const std::string& file);

// For the user's own terminal: a Rust file inside whichever Cargo workspace the symbols name, or
// failing that, inside the one that they are working in, if that has the crate.
std::optional<std::string> local_source(const SymbolTable& table, const std::string& file);

// Whether `wasm_file` is in that workspace, or Cargo's record beside it says that it came from
// there.
bool was_built_in(const Path& workspace, const Path& wasm_file);

}  // namespace soroprof
