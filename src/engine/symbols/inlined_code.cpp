#include "engine/symbols/inlined_code.h"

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

}  // namespace

InlinedCode inline_callees(const ModuleCode& code, std::uint32_t function,
                           const std::function<bool(std::uint32_t)>& may_be_inlined) {
  InlinedCode inlined{{.callee = function}};
  add_callee(inlined, code, function, may_be_inlined);
  return inlined;
}

}  // namespace soroprof
