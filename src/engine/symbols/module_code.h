// A module's functions as instructions, with what is needed to tell them apart after optimising.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/wasm/instruction.h"

namespace soroprof {

// What a function would contain if all its callees were inlined. Optimising hardly changes that, so
// it can identify the function afterwards.
struct Reach {
  std::set<std::string> imports;
  // These can grow exponentially with the depth of the calls, so they are not integers.
  double host_calls = 0;
  double operations = 0;
};

struct FunctionCode {
  bool is_import = false;
  std::vector<wasm::Instruction> instructions;
  Reach reach;
};

// By function index.
using ModuleCode = std::vector<FunctionCode>;

ModuleCode code_of(const wasm::Module& module);

// False for moves between locals and for empty structure, which the optimiser rewrites freely.
bool is_operation(const wasm::Instruction& instruction);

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
