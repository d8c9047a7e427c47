// What the host's VM charges for guest code. docs/exactness.md explains the model.
//
// The host sets the prices in `load_calibrated_fuel_costs` (soroban-env-host,
// budget/wasmi_helper.rs). The rates by size are the VM's defaults (soroban-wasmi, `FuelCosts` in
// engine/config.rs).
#pragma once

#include <cstdint>

#include "engine/wasm/instruction.h"

namespace soroprof::wasm {

// Fuel is prepaid on entering a region: a function's body, a loop's, or one arm of an `if`.
inline constexpr std::uint32_t region_fuel = 1;
inline constexpr std::uint32_t locals_per_fuel = 8;
// Bulk instructions and memory.grow also pay by size, when they run.
inline constexpr std::uint64_t bytes_per_fuel = 64;
inline constexpr std::uint64_t elements_per_fuel = 8;

// The fuel of a reachable instruction. function_code.cpp handles two exceptions: a br_if that
// leaves the function is free, and a function's last `end` costs what a `return` does.
constexpr std::uint32_t fuel_for(Opcode opcode) {
  switch (opcode) {
    case Opcode::nop:
    case Opcode::block:
    case Opcode::loop:
    case Opcode::end: return 0;
    case Opcode::call:
    case Opcode::call_indirect: return 67;
    case Opcode::global_get:
    case Opcode::global_set:
    case Opcode::memory_size:
    case Opcode::memory_grow: return 3;
    default:
      if (opcode >= Opcode::memory_init && opcode <= Opcode::table_copy) return 3;
      return is_load(opcode) ? 2 : 1;
  }
}

}  // namespace soroprof::wasm
