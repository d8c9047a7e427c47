#include "engine/symbols/module_code.h"

namespace soroprof {
namespace {

// A call that closes a cycle adds only what is known by then.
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

}  // namespace soroprof
