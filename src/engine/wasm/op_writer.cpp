#include "engine/wasm/op_writer.h"

#include <algorithm>

namespace soroprof::wasm {

void OpWriter::emit(const Op& op) {
  code_.ops.push_back(op);
  code_.offsets.push_back(offset_);
  can_redirect_ = false;
}

void OpWriter::emit_with_result(Op op) {
  op.c = slot_at(height());
  emit(op);
  push({op.c});
  can_redirect_ = true;
}

void OpWriter::push(Operand operand) {
  stack_.push_back(operand);
  code_.max_height = std::max(code_.max_height, height());
}

Operand OpWriter::pop() {
  const Operand operand = top();
  stack_.pop_back();
  settled_ = std::min(settled_, height());
  return operand;
}

std::uint32_t OpWriter::top_slot() {
  if (top().constant != 0) settle(height() - 1);
  return top().slot;
}

std::uint32_t OpWriter::pop_slot() {
  top_slot();
  return pop().slot;
}

void OpWriter::set_local(std::uint32_t local) {
  // Only so many are searched, so that a tall stack does not make compiling quadratic.
  constexpr std::uint32_t most_unsettled = 16;
  const Operand value = pop();
  settle_below(height() - std::min(height(), most_unsettled));
  for (std::uint32_t at = settled_; at < height(); ++at) {
    if (stack_[at].slot == local) settle(at);
  }
  if (can_redirect_ && value.slot == slot_at(height()) && code_.ops.back().c == value.slot) {
    code_.ops.back().c = local;
  } else {
    emit({.code = Opcode::copy, .b = value.slot, .c = local, .constant = value.constant});
  }
}

std::uint32_t OpWriter::pop_settled(std::uint32_t count) {
  for (; count > 0; --count) {
    settle(height() - 1);
    pop();
  }
  return slot_at(height());
}

void OpWriter::reset(std::uint32_t height, std::uint32_t count) {
  while (this->height() > height) pop();
  for (std::uint32_t i = 0; i < count; ++i) push({slot_at(height + i)});
  can_redirect_ = false;
}

void OpWriter::settle_all() {
  settle_below(height());
  can_redirect_ = false;
}

void OpWriter::settle(std::uint32_t height) {
  Operand& value = stack_[height];
  if (value.slot == slot_at(height)) return;
  emit({.code = Opcode::copy, .b = value.slot, .c = slot_at(height), .constant = value.constant});
  value = {slot_at(height)};
}

void OpWriter::settle_below(std::uint32_t height) {
  for (; settled_ < height; ++settled_) settle(settled_);
}

}  // namespace soroprof::wasm
