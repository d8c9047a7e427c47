// Writes a function's ops, and tracks where each value of Wasm's operand stack is kept.
//
// Each height of that stack has a slot. A local.get or a constant makes no op: the op that uses the
// value reads it straight from the local, or holds the constant. To "settle" such a value is to
// copy it to the slot of its height. That is done only when it must be: before the local is
// changed, where control flow parts or meets, and for the arguments of a call.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/wasm/function_code.h"

namespace soroprof::wasm {

// The value of a slot, plus a constant. One of the two is always zero.
struct Operand {
  std::uint32_t slot = 0;
  std::uint64_t constant = 0;
};

class OpWriter {
 public:
  // `code` must have its parameters and locals.
  explicit OpWriter(FunctionCode& code) : code_(code), zero_(code.parameters + code.locals) {}

  void set_offset(std::uint32_t offset) { offset_ = offset; }
  [[nodiscard]] std::uint32_t offset() const { return offset_; }
  [[nodiscard]] std::uint32_t here() const { return static_cast<std::uint32_t>(code_.ops.size()); }
  void emit(const Op& op);
  // For an op whose `c` is the slot of its result, which this pushes.
  void emit_with_result(Op op);

  [[nodiscard]] std::uint32_t height() const { return static_cast<std::uint32_t>(stack_.size()); }
  [[nodiscard]] std::uint32_t slot_at(std::uint32_t height) const { return zero_ + 1 + height; }
  [[nodiscard]] Operand top() const { return stack_.back(); }
  void push_local(std::uint32_t local) { push({local}); }
  void push_constant(std::uint64_t constant) { push({zero_, constant}); }
  Operand pop();
  // These two give a slot that holds the whole value.
  std::uint32_t top_slot();
  std::uint32_t pop_slot();
  // Pops into the local.
  void set_local(std::uint32_t local);
  // Pops values that must lie side by side, and returns the slot of the first.
  std::uint32_t pop_settled(std::uint32_t count);
  // Pops down to `height`, and pushes `count` values that are in their own slots.
  void reset(std::uint32_t height, std::uint32_t count);
  // Where paths part or meet, each value must be in the same place on all of them.
  void settle_all();

 private:
  void push(Operand operand);
  void settle(std::uint32_t height);
  void settle_below(std::uint32_t height);

  FunctionCode& code_;
  std::uint32_t zero_;
  std::uint32_t offset_ = 0;
  std::vector<Operand> stack_;
  std::uint32_t settled_ = 0;  // All the values below this height are in their own slots.
  // Whether the last op can write its result straight to a local: it has a result, and no branch
  // arrives after it.
  bool can_redirect_ = false;
};

}  // namespace soroprof::wasm
