// A function compiled for the interpreter, with the table that turns its counters into fuel.
//
// Running code only bumps a counter for each region and each straight run (a block) that it enters.
// An instruction was billed as often as its region was entered, and run as often as its block was.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/wasm/module.h"
#include "engine/wasm/opcode.h"

namespace soroprof::wasm {

// What the operands mean:
//   enter_region   a = fuel, c = counter
//   enter_block    c = counter
//   jump           a = target
//   br             a = target, b = values to drop from under the `keep` kept ones
//   br_if          the same, and c = the counter of the block that follows
//   return_if      c = the same
//   if_            a = target when the condition is zero
//   br_table       a = the number of targets, which are the ops that follow
//   call, call_host, call_indirect   a = function or type, c = the call site's number
//   i32_or         a and b = the ops that made its two sides
//   constants       a = low half, b = high half
//   the rest       a = index or memory offset, c = the counter of fuel paid by size
struct Op {
  Opcode code = Opcode::nop;
  Opcode dispatch = Opcode::nop;  // Its code, or that of the sequence which it starts.
  std::uint8_t keep = 0;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
};

struct MeteredInstruction {
  std::uint32_t offset = 0;
  std::uint32_t op = 0;
  std::uint32_t fuel = 0;
  std::uint32_t region = 0;
  std::uint32_t block = 0;
};

struct SizedInstruction {
  std::uint32_t offset = 0;
  std::uint32_t counter = 0;
};

struct FunctionCode {
  std::vector<Op> ops;
  std::vector<std::uint32_t> offsets;  // Of each op.
  std::vector<MeteredInstruction> metered;
  std::vector<SizedInstruction> sized;
  std::uint32_t parameters = 0;
  std::uint32_t locals = 0;
  std::uint32_t max_height = 0;  // Of the operand stack.
  std::uint32_t counters = 0;
  std::uint32_t call_sites = 0;
};

// Throws Malformed.
FunctionCode compile(const Module& module, std::uint32_t function);

// A module whose functions are compiled as they are first called.
class Program {
 public:
  explicit Program(Module module) : module_(std::move(module)), code_(module_.bodies.size()) {}

  [[nodiscard]] const Module& module() const { return module_; }

  const FunctionCode& code(std::uint32_t function) {
    auto& code = code_.at(function - module_.imports.size());
    if (!code) code = std::make_unique<FunctionCode>(compile(module_, function));
    return *code;
  }

 private:
  Module module_;
  std::vector<std::unique_ptr<FunctionCode>> code_;
};

}  // namespace soroprof::wasm
