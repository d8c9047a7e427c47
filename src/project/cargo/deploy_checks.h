// What a build must pass before it goes to the folder that people deploy from. Each throws an
// Error.
#pragma once

#include "engine/wasm/module.h"
#include "project/cargo/crate_build.h"

namespace soroprof {

// The compilers and profiles that `stellar contract build` refuses.
void require_stellar_cli_accepts(const CargoWorkspace& workspace, const CrateOptions& options);

// The first path in `wasm` that is inside a home folder, or nothing.
std::string home_path_in(ByteView wasm);
void require_no_home_path(ByteView wasm, const CargoWorkspace& workspace,
                          const CargoPackage& package);

void require_enough_stack(const wasm::Module& module, const CargoPackage& package);

}  // namespace soroprof
