// The files that a crate's `mod` declarations lead to.
#pragma once

#include "base/files.h"
#include "project/syntax/cfg.h"

namespace soroprof {

struct ModuleFile {
  Path file;
  std::vector<std::string> path;  // Of its module, from the crate's root.
  bool is_left_out = false;       // Of the Wasm, by a `cfg` on the way to it.
};

// Calls `visit` with `root` and each file below it. It cannot see a module that a macro declares.
void visit_modules(const Path& root, const FeatureState& features,
                   const std::function<void(const ModuleFile&, const Outline&)>& visit);

// The names of the modules and functions that hold the node in its file, outermost first.
std::vector<std::string> path_to(const Syntax& node);

}  // namespace soroprof
