// Instructions as the binary format writes them. Reading throws Malformed.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/byte_reader.h"
#include "engine/wasm/module.h"
#include "engine/wasm/opcode.h"

namespace soroprof::wasm {

struct Instruction {
  Opcode opcode = Opcode::nop;
  std::uint32_t offset = 0;
  // A constant, an index, a branch depth, a memory offset, or a block's number of results.
  std::uint64_t immediate = 0;
  std::vector<std::uint32_t> targets;  // Of a br_table, with the default last.
};

struct DecodedBody {
  std::uint64_t locals = 0;  // Not counting parameters.
  std::vector<Instruction> instructions;
};

Instruction read_instruction(ByteReader& reader);
DecodedBody read_body(const Module& module, std::uint32_t function);

std::string_view name_of(Opcode opcode);

constexpr bool is_load(Opcode opcode) {
  return opcode >= Opcode::i32_load && opcode <= Opcode::i64_load32_u;
}

constexpr bool is_store(Opcode opcode) {
  return opcode >= Opcode::i32_store && opcode <= Opcode::i64_store32;
}

}  // namespace soroprof::wasm
