// Whose a source file is, told from its path in DWARF.
#pragma once

#include <string>
#include <string_view>

namespace soroprof {

struct SourcePath {
  // The author's are relative to the workspace. A library's start at its package, and so are the
  // same on every machine: `soroban-sdk-27.0.6/src/vec.rs`, `library/core/src/num/mod.rs`.
  std::string shown;
  std::string library;  // The crate's name; empty for the author's own code.
};

SourcePath classify_path(const std::string& path, const std::string& workspace);

}  // namespace soroprof
