// A function compiled for the interpreter, with the table that turns its counters into fuel.
//
// Counting each instruction as it runs would be slow, so there are two kinds of counter. A region
// is the code that the host prepays at once: a function's body, a loop's, or an arm of an `if`. A
// block is a straight run of code that no branch enters or leaves, and not Wasm's `block`. An
// instruction was billed as often as its region was entered, and run as often as its block was.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "engine/wasm/module.h"
#include "engine/wasm/opcode.h"

namespace soroprof::wasm {

// Ops name the slots of their function's frame: its locals, one that holds zero, and one for each
// height of its operand stack. "The value" below is slot b plus the constant, so it can be either.
//
//   enter_region   a = fuel, c = counter
//   enter_block    c = counter
//   jump           a = target
//   br             a = target, and slot c gets the value
//   br_if          a = target, b = condition, c = the counter of the block that follows. If it
//                  keeps a value, the constant's high half is its slot and the low half its new one
//   return_if      the same, with no target
//   return_        it returns the value, if it keeps one
//   if_            a = target when slot b is zero
//   br_table       a = the number of targets, which are the ops that follow, b = index
//   call, call_host, call_indirect   a = function or type, b = the first argument and the result,
//                  c = the call site's number, constant = the slot of the table's index
//   select         slot c gets slot a, or b if the slot that the constant names is zero
//   loads          slot c gets what is at slot a plus the constant
//   stores         the value goes to slot a plus c
//   those that pay by size   a = segment, b = the first operand, c = the counter of that fuel
//   globals        a = index
//   the rest       slot c gets the result of slot a, of the value, or of both
struct Op {
  Opcode code = Opcode::nop;
  bool keeps = false;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint64_t constant = 0;
};

inline constexpr std::uint32_t no_op = UINT32_MAX;

// A reachable instruction that does something, or the start of a region.
struct MeteredInstruction {
  Opcode code = Opcode::nop;
  std::uint16_t fuel = 0;
  std::uint32_t offset = 0;
  std::uint32_t op = no_op;  // An instruction that only moves a value has no op.
  std::uint32_t region = 0;
  std::uint32_t block = 0;
};

// Metered instructions that follow each other, cost something, and have the same two counters.
struct MeteredRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

// An i32.or and the instructions that produced its operands, as indices into `metered`. It shows
// which of two joined conditions led to a panic.
struct Disjunction {
  std::uint32_t instruction = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
};

struct SizedInstruction {
  std::uint32_t offset = 0;
  std::uint32_t counter = 0;
};

struct FunctionCode {
  std::vector<Op> ops;
  std::vector<std::uint32_t> offsets;  // Of each op.
  std::vector<MeteredInstruction> metered;
  std::vector<MeteredRun> runs;
  std::vector<SizedInstruction> sized;
  std::vector<Disjunction> disjunctions;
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
