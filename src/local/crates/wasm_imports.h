// Which of a workspace's contracts need another's Wasm to compile. Cargo does not know: the need is
// written in the source, as `contractimport!(file = "…/pair.wasm")`.
#pragma once

#include "local/crates/cargo_workspace.h"

namespace soroprof {

struct BuildStep {
  CargoPackage package;
  std::vector<Path> imported_from;  // Where the other crates expect its Wasm to be.
};

// `wanted`, each after the contracts that it imports, which are added if they are not wanted.
std::vector<BuildStep> build_order(const CargoWorkspace& workspace,
                                   const std::vector<CargoPackage>& wanted);

}  // namespace soroprof
