// Which of a workspace's crates need a contract's built Wasm to compile. Cargo does not know,
// because only the source says so:
//   contractimport!(file = "../target/wasm32v1-none/release/pair.wasm")
#pragma once

#include <set>

#include "project/cargo/cargo_workspace.h"

namespace soroprof {

struct WasmImport {
  std::string importer;  // The package.
  Path file;
  std::string library;  // As CargoPackage has it.
  // Each folder that the path, as it is written, starts from or leads through.
  std::vector<Path> folders;
  // Only tests compile it. They are compiled last, so it does not affect the order of builds.
  bool by_test = false;
};

// By crate, the features that are on in a contract's Wasm. It is asked only where a `cfg` needs it.
using FeaturesInWasm =
    std::function<std::map<std::string, std::set<std::string>>(const CargoPackage& contract)>;

// The imports that name a build's output, for any Wasm target and any profile. Without `features`,
// an import that a feature can turn on is taken to be in the Wasm, and so is not `by_test`.
std::vector<WasmImport> imports_in(const CargoWorkspace& workspace,
                                   const FeaturesInWasm& features = {});

// `wanted`, each after the contracts that it imports, which are added if they are not wanted.
std::vector<CargoPackage> build_order(const CargoWorkspace& workspace,
                                      const std::vector<WasmImport>& imports,
                                      const std::vector<CargoPackage>& wanted);

// The imports that compiling the package meets: its own, and those of the workspace's crates that
// it uses.
std::vector<WasmImport> imports_needed_by(const CargoPackage& package,
                                          const CargoWorkspace& workspace,
                                          const std::vector<WasmImport>& imports);

// The imports that the tests of these packages may compile.
std::vector<WasmImport> imports_of_tests(const std::vector<CargoPackage>& tested,
                                         const CargoWorkspace& workspace,
                                         const std::vector<WasmImport>& imports);

}  // namespace soroprof
