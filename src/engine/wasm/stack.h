// The stack that Rust keeps in linear memory. It comes first and grows down to address 0, so an
// overflow traps. Global 0 points to its top.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

// The size that rustc asks the linker for.
inline constexpr std::uint64_t default_stack_size = 1 << 20;

// 0 for a module that soroban-sdk did not make, whose layout is not known.
std::uint32_t stack_size_of(const Module& module);

// The bytes of stack that a function takes. Nothing if that is not fixed. Throws Malformed.
std::optional<std::uint64_t> frame_size(const Module& module, std::uint32_t function);

enum class StackObstacle : std::uint8_t { none, recursion, indirect_call, dynamic_frame };

struct StackBound {
  // No call can use more. For a cycle, this counts as many nested calls as the VM allows.
  std::uint64_t bytes = 0;
  StackObstacle obstacle = StackObstacle::none;
  std::uint32_t function = 0;  // The function that has the obstacle.
  bool is_known = true;  // False if a frame has no fixed size, or if a cycle could fill the stack.
  // The depth that does not depend on the input: that of the deepest path which enters no function
  // twice and counts no dynamic frame. With no obstacle it equals `bytes`.
  std::uint64_t without_obstacles = 0;

  // A cycle gets a smaller margin, because its bound is already far above any real call.
  [[nodiscard]] std::uint64_t with_margin() const {
    return obstacle == StackObstacle::none ? 2 * bytes : bytes + bytes / 8;
  }
};

// The frames along the deepest path of the call graph. Throws Malformed.
StackBound bound_stack(const Module& module);

// With no bound, a call is taken to need up to this many times the most that was seen.
inline constexpr std::uint64_t margin_without_bound = 8;

// A stack size that is larger than `use`. Memory is paid for by the page, so it is made larger
// still where that takes no more pages.
std::uint64_t stack_size_for(const Module& module, std::uint64_t use);
// The pages that the module would start with if its stack had that size.
std::uint64_t pages_with_stack(const Module& module, std::uint64_t size);

}  // namespace soroprof::wasm
