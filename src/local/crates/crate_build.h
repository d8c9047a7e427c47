// Builds the code that `stellar contract build` would, and keeps its symbols in the store.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/files.h"

namespace soroprof {

struct CrateOptions {
  Path path = ".";
  std::string package;
  std::vector<std::string> features;
  bool locked = false;
  bool optimize = true;
  bool whole_workspace = false;  // Every contract of the workspace that `path` is in.
};

struct BuiltContract {
  std::string package;
  Path file;  // Where stellar-cli would have left it.
  Bytes wasm;
  Path symbols;  // Its file in the store.
};

using Tell = std::function<void(const std::string&)>;

// Every contract that the options choose. Those that they import are built first.
std::vector<BuiltContract> build_crates(const CrateOptions& options, const Tell& tell);
// Throws an Error, before building any, if they choose several.
BuiltContract build_crate(const CrateOptions& options, const Tell& tell);

}  // namespace soroprof
