// Which functions of a module can call which.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/wasm/module.h"

namespace soroprof::wasm {

struct CallGraph {
  // An indirect call is taken to reach every function of its type that a table can hold. Throws
  // Malformed.
  explicit CallGraph(const Module& module);

  // For each function, whether it is one of `roots` or can be reached from one.
  [[nodiscard]] std::vector<bool> reached_from(std::vector<std::uint32_t> roots) const;

  struct Call {
    std::uint32_t callee = 0;
    bool is_indirect = false;
    auto operator<=>(const Call&) const = default;
  };
  std::vector<std::vector<Call>> calls;  // By function.
  // The functions that have an indirect call, even one whose type no function of a table has.
  std::vector<std::uint32_t> indirect_callers;
};

}  // namespace soroprof::wasm
