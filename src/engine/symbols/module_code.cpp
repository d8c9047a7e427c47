#include "engine/symbols/module_code.h"

namespace soroprof {
namespace {

// Both are far past what a contract within the network's size limit needs.
constexpr std::size_t most_inlined_instructions = 500'000;
constexpr std::size_t deepest_inlining = 100;

bool may_nest(const InlinedCode& inlined, std::size_t call) {
  std::size_t depth = 0;
  for (std::size_t outer = call; outer != 0; ++depth) {
    outer = inlined[outer].call;
    if (inlined[outer].callee == inlined[call].callee) return false;
  }
  return depth < deepest_inlining && inlined.size() < most_inlined_instructions;
}

void add_callee(InlinedCode& inlined, const ModuleCode& code, std::uint32_t function,
                const std::function<bool(std::uint32_t)>& may_be_inlined) {
  const std::size_t call = inlined.size() - 1;
  for (const wasm::Instruction& instruction : code[function].instructions) {
    inlined.push_back({.instruction = &instruction, .call = call, .end = inlined.size() + 1});
    if (instruction.opcode != wasm::Opcode::call) continue;
    const auto callee = static_cast<std::uint32_t>(instruction.immediate);
    inlined.back().callee = callee;
    if (may_be_inlined(callee) && may_nest(inlined, inlined.size() - 1))
      add_callee(inlined, code, callee, may_be_inlined);
  }
  inlined[call].end = inlined.size();
}

// A recursive call adds only what has been counted for its callee so far.
void measure_reach(ModuleCode& code, std::vector<bool>& started, std::size_t function) {
  if (started[function]) return;
  started[function] = true;
  Reach reach;
  for (const wasm::Instruction& instruction : code[function].instructions) {
    reach.operations += is_operation(instruction) ? 1 : 0;
    if (instruction.opcode != wasm::Opcode::call) continue;
    measure_reach(code, started, instruction.immediate);
    const Reach& callee = code[instruction.immediate].reach;
    reach.imports.insert(callee.imports.begin(), callee.imports.end());
    reach.host_calls += callee.host_calls;
    reach.operations += callee.operations;
  }
  code[function].reach = std::move(reach);
}

}  // namespace

ModuleCode code_of(const wasm::Module& module) {
  ModuleCode code;
  for (const wasm::Import& import : module.imports)
    code.push_back({.is_import = true, .reach = {{import.module + "." + import.name}, 1}});
  std::vector<bool> started(code.size(), true);
  for (const std::uint32_t function : module.own_functions())
    code.push_back({.instructions = wasm::read_body(module, function).instructions});
  for (const FunctionCode& function : code) {
    for (const wasm::Instruction& instruction : function.instructions) {
      if (instruction.opcode == wasm::Opcode::call && instruction.immediate >= code.size())
        throw Malformed("it calls a function that it does not have");
    }
  }
  started.resize(code.size());
  for (const std::uint32_t function : module.own_functions())
    measure_reach(code, started, function);
  return code;
}

bool is_operation(const wasm::Instruction& instruction) {
  using enum wasm::Opcode;
  const wasm::Opcode opcode = instruction.opcode;
  return (opcode < local_get || opcode > local_tee) && opcode != block && opcode != end &&
         opcode != unreachable && opcode != nop;
}

InlinedCode inline_callees(const ModuleCode& code, std::uint32_t function,
                           const std::function<bool(std::uint32_t)>& may_be_inlined) {
  InlinedCode inlined{{.callee = function}};
  add_callee(inlined, code, function, may_be_inlined);
  return inlined;
}

}  // namespace soroprof
