// Whether a stack that was made smaller than Rust's own still holds every call.
#pragma once

#include <optional>
#include <string>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

struct StackShortfall {
  std::string cause;  // With no capital and no full stop, as an Error has it.
  std::string remedy;
  // False if only recursion or a frame of no fixed size can take a call past the stack. Then only
  // the author knows whether any input does.
  bool is_certain = true;
};

// Empty if the stack is enough, was not made smaller, or is of a module that soroban-sdk did not
// make. `name` is what the cause calls the contract. Throws Malformed.
std::optional<StackShortfall> stack_shortfall(const Module& module, const std::string& name);

}  // namespace soroprof::wasm
