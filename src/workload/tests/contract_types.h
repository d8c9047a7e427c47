// Which package's build holds a contract that a test registered as Rust.
#pragma once

#include "project/cargo/wasm_imports.h"

namespace soroprof {

// `type` is as `core::any::type_name` gives it, and so starts with its crate. The result is null if
// that crate is not a contract of the workspace, or has the type only for its tests.
const CargoPackage* package_of_type(const CargoWorkspace& workspace, const std::string& type,
                                    const FeaturesInWasm& features);

}  // namespace soroprof
