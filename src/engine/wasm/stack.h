// The stack that Rust keeps in linear memory. It comes first and grows down to address 0, so an
// overflow traps. Global 0 points to its top.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

// What rustc gives the linker.
inline constexpr std::uint64_t default_stack_size = 1 << 20;

// 0 for a module that soroban-sdk did not make, whose layout is not known.
std::uint32_t stack_size_of(const Module& module);

// The bytes of stack that a function takes. Nothing if that is not fixed. Throws Malformed.
std::optional<std::uint64_t> frame_size(const Module& module, std::uint32_t function);

enum class StackObstacle : std::uint8_t { none, recursion, indirect_call, dynamic_frame };

struct StackBound {
  // No call can use more. Through a cycle, that is with as many nested calls as the VM allows.
  std::uint64_t bytes = 0;
  StackObstacle obstacle = StackObstacle::none;
  std::uint32_t function = 0;  // That has the obstacle.
  bool is_known = true;  // Not with a dynamic frame, or with a cycle that could fill the stack.
  // Along a path that enters no function twice and counts no dynamic frame, and so whatever the
  // input is. With no obstacle it is `bytes`.
  std::uint64_t without_obstacles = 0;

  // A cycle's bound is far above any real call already.
  [[nodiscard]] std::uint64_t with_margin() const {
    return obstacle == StackObstacle::none ? 2 * bytes : bytes + bytes / 8;
  }
};

// The frames along the deepest path of the call graph. Throws Malformed.
StackBound bound_stack(const Module& module);

// With no bound, a call is taken to need up to this many times the most that was seen.
inline constexpr std::uint64_t margin_without_bound = 8;

// A size of over `use`. Memory is paid for by the page, so it is larger where that is free.
std::uint64_t stack_size_for(const Module& module, std::uint64_t use);
// The pages that the module would start with.
std::uint64_t pages_with_stack(const Module& module, std::uint64_t size);

}  // namespace soroprof::wasm
