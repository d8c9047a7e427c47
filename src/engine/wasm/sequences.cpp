#include "engine/wasm/sequences.h"

#include <array>

namespace soroprof::wasm {
namespace {

struct Sequence {
  Opcode whole;
  std::array<Opcode, 3> parts;  // A pair leaves the last as `unreachable`.

  [[nodiscard]] bool starts(std::span<const Op> ops) const {
    for (std::size_t i = 0; i < parts.size() && parts[i] != Opcode::unreachable; ++i) {
      if (i == ops.size()) return false;
      const Opcode code = ops[i].code;
      if (parts[i] != (code == Opcode::i64_const ? Opcode::i32_const : code)) return false;
    }
    return true;
  }
};

using enum Opcode;

// The first that fits is taken. Constants of both widths are run alike.
constexpr auto sequences = std::to_array<Sequence>({
    {get_const_add32, {local_get, i32_const, i32_add}},
    {get_const_shl64, {local_get, i32_const, i64_shl}},
    {get_const_shr64, {local_get, i32_const, i64_shr_u}},
    {get_const_and64, {local_get, i32_const, i64_and}},
    {get_const, {local_get, i32_const}},
    {get_get_load32, {local_get, local_get, i32_load}},
    {get_get_load64, {local_get, local_get, i64_load}},
    {get_get_store32, {local_get, local_get, i32_store}},
    {get_get_store64, {local_get, local_get, i64_store}},
    {get_get, {local_get, local_get}},
    {get_load32, {local_get, i32_load}},
    {get_load64, {local_get, i64_load}},
    {set_get, {local_set, local_get}},
    {tee_get, {local_tee, local_get}},
    {tee_const, {local_tee, i32_const}},
    {const_add32, {i32_const, i32_add}},
    {const_sub32, {i32_const, i32_sub}},
    {const_and, {i32_const, i32_and}},
    {const_and, {i32_const, i64_and}},
    {const_shl64, {i32_const, i64_shl}},
    {eqz_br_if, {i32_eqz, br_if}},
    {ne_br_if, {i32_ne, br_if}},
    {lt_br_if, {i32_lt_u, br_if}},
});

Opcode dispatch_of(std::span<const Op> ops) {
  for (const Sequence& sequence : sequences) {
    if (sequence.starts(ops)) return sequence.whole;
  }
  return ops.front().code;
}

}  // namespace

void mark_sequences(std::span<Op> ops) {
  for (; !ops.empty(); ops = ops.subspan(1)) {
    ops.front().dispatch = dispatch_of(ops);
  }
}

}  // namespace soroprof::wasm
