// Says where a contract has code that the host would refuse.
#pragma once

#include <string>

#include "engine/wasm/module.h"

namespace soroprof {

// Throws an Error that calls the module `name`, with the function and the line if it has them.
void require_allowed_code(const wasm::Module& module, const std::string& name);

}  // namespace soroprof
