// The cost types that all hosts share, and the protocol at which their metering of memory changes.
#pragma once

#include <cstdint>

namespace soroprof {

// The first cost types, which have these numbers in every protocol.
enum class CostType : std::uint16_t {
  wasm_insn_exec = 0,
  mem_alloc = 1,
  dispatch_host_function = 4,
  visit_object = 5,
  val_deser = 7,
  vm_instantiation = 11,
  vm_cached_instantiation = 12,
  chacha20_draw_bytes = 22,
  first_parse_wasm = 23,
  instantiate_wasm_functions = 34,
  last_instantiate_wasm = 42,
};

// From here on the memory figure is a peak, and entries are decoded when they are first used.
inline constexpr std::uint32_t first_protocol_with_peak_memory = 28;

}  // namespace soroprof
