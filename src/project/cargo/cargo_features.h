// Which Cargo features a contract's Wasm is built with.
#pragma once

#include <set>

#include "project/cargo/crate_build.h"

namespace soroprof {

// Throws an Error for a feature of `options` that none of `packages` takes.
void require_known_features(const CrateOptions& options, const std::vector<CargoPackage>& packages);

// Cargo's options for those of the features that the package takes.
std::vector<std::string> feature_options_for(const CrateOptions& options,
                                             const CargoPackage& package);

// By crate, all the features that are on in the package's Wasm, as Cargo resolves them.
std::map<std::string, std::set<std::string>> features_in_wasm(const CargoWorkspace& workspace,
                                                              const CrateOptions& options,
                                                              const CargoPackage& package);

// The features with which the package's Wasm is the code that a run of tests with `options` ran.
// Those that turn on the SDK's testutils are left out, since that does not compile for Wasm.
// Throws an Error for a library's feature that cannot reach the Wasm.
std::vector<std::string> features_as_tested(const CargoWorkspace& workspace,
                                            const CrateOptions& options,
                                            const CargoPackage& package);

}  // namespace soroprof
