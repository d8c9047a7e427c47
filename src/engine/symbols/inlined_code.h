// A function of the compiler's output, with the callees that the optimiser may have inlined.
#pragma once

#include <functional>
#include <optional>

#include "engine/symbols/module_code.h"

namespace soroprof {

// An instruction. The code of an inlined callee follows its call.
struct InlinedInstruction {
  const wasm::Instruction* instruction = nullptr;
  std::optional<std::uint32_t> callee;
  std::size_t call = 0;  // The index of the call whose callee holds it.
  std::size_t end = 0;   // The index after it and its callee's code.
};

// The first element stands for a call of the function itself, and has no instruction.
using InlinedCode = std::vector<InlinedInstruction>;

InlinedCode inline_callees(const ModuleCode& code, std::uint32_t function,
                           const std::function<bool(std::uint32_t)>& may_be_inlined);

}  // namespace soroprof
