// Changes to a module that leave its own functions, and their numbers, as they are.
#pragma once

#include <string_view>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

// With one more function, exported under that name in place of any other. `body` starts with its
// locals.
Bytes with_export(const Module& module, std::string_view name, const FunctionType& type,
                  ByteView body);

}  // namespace soroprof::wasm
