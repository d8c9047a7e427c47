// Functions that only a module's table holds. In Rust they are nearly always formatting code: a
// panic takes the address of what would print its message, and a contract never prints one.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

struct Liveness {
  // Throws Malformed.
  explicit Liveness(const Module& module);

  std::vector<bool> is_live;  // By function: whether an export can reach it.
  // Those that the table holds or that they call, and that are not live, imports included. It is
  // empty if live code has any indirect call, since the table is then needed.
  std::vector<std::uint32_t> dead;
};

}  // namespace soroprof::wasm
