// Whether a Wasm file in a target folder is still the build of the source beside it.
#pragma once

#include "base/error.h"
#include "base/files.h"
#include "engine/wasm/module.h"
#include "model/verdict.h"

namespace soroprof {

// Whether they differ only in custom sections, such as their meta and their debug information.
bool has_same_code(const wasm::Module& one, const wasm::Module& other);

// The library that a build's file is of: "pool" for pool.wasm and for pool.optimized.wasm.
std::string library_of(const Path& wasm_file);

Unknown not_built(const std::string& package, const Error& failure);

// Empty for a file that is no workspace's output. If the source has been saved since the file was
// written, this builds it, to see whether the code has changed.
Unknowns unknowns_of_file(const Path& wasm_file);

}  // namespace soroprof
