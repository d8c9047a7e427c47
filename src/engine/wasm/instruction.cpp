#include "engine/wasm/instruction.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"

namespace soroprof::wasm {
namespace {

// Runs of consecutive opcodes, each with the number of its first.
constexpr std::pair<std::uint8_t, std::string_view> name_runs[] = {
    {0x00, "unreachable nop block loop if else"},
    {0x0b, "end br br_if br_table return call call_indirect"},
    {0x1a, "drop select"},
    {0x20, "local.get local.set local.tee global.get global.set"},
    {0x28, "i32.load i64.load"},
    {0x2c,
     "i32.load8_s i32.load8_u i32.load16_s i32.load16_u i64.load8_s i64.load8_u i64.load16_s "
     "i64.load16_u i64.load32_s i64.load32_u i32.store i64.store"},
    {0x3a,
     "i32.store8 i32.store16 i64.store8 i64.store16 i64.store32 memory.size memory.grow "
     "i32.const i64.const"},
    {0x45,
     "i32.eqz i32.eq i32.ne i32.lt_s i32.lt_u i32.gt_s i32.gt_u i32.le_s i32.le_u i32.ge_s "
     "i32.ge_u i64.eqz i64.eq i64.ne i64.lt_s i64.lt_u i64.gt_s i64.gt_u i64.le_s i64.le_u "
     "i64.ge_s i64.ge_u"},
    {0x67,
     "i32.clz i32.ctz i32.popcnt i32.add i32.sub i32.mul i32.div_s i32.div_u i32.rem_s "
     "i32.rem_u i32.and i32.or i32.xor i32.shl i32.shr_s i32.shr_u i32.rotl i32.rotr i64.clz "
     "i64.ctz i64.popcnt i64.add i64.sub i64.mul i64.div_s i64.div_u i64.rem_s i64.rem_u "
     "i64.and i64.or i64.xor i64.shl i64.shr_s i64.shr_u i64.rotl i64.rotr"},
    {0xa7, "i32.wrap_i64"},
    {0xac, "i64.extend_i32_s i64.extend_i32_u"},
    {0xc0, "i32.extend8_s i32.extend16_s i64.extend8_s i64.extend16_s i64.extend32_s"},
    {0xd0, "ref.null"},
    {0xd2, "ref.func"},
    {0xe8, "memory.init data.drop memory.copy memory.fill table.init elem.drop table.copy"},
};

const std::array<std::string, 256>& names() {
  static const auto by_opcode = [] {
    std::array<std::string, 256> table;
    for (const auto& [first, run] : name_runs) {
      std::size_t opcode = first;
      for (std::string& name : split(run, ' ')) table.at(opcode++) = std::move(name);
    }
    return table;
  }();
  return by_opcode;
}

Opcode read_opcode(ByteReader& reader) {
  constexpr std::uint8_t prefix = 0xfc;
  constexpr std::uint8_t first_prefixed = 0xe0;
  const std::uint8_t first = reader.byte();
  const std::uint64_t code =
      first == prefix ? first_prefixed + std::uint64_t{reader.leb128_32()} : first;
  if ((first >= first_prefixed && first != prefix) || code > UINT8_MAX || names()[code].empty()) {
    throw Malformed(fmt::format(
        "it uses the instruction 0x{:02x}; Soroban has no floats, SIMD or reference types", first));
  }
  return static_cast<Opcode>(code);
}

}  // namespace

Instruction read_instruction(ByteReader& reader) {
  constexpr std::int64_t empty_block_type = -64;
  Instruction instruction;
  instruction.offset = static_cast<std::uint32_t>(reader.position());
  instruction.opcode = read_opcode(reader);
  switch (instruction.opcode) {
    case Opcode::block:
    case Opcode::loop:
    case Opcode::if_: {
      const std::int64_t type = reader.signed_leb128();
      if (type >= 0) throw Malformed("it uses multi-value blocks");
      instruction.immediate = type == empty_block_type ? 0 : 1;
      break;
    }
    case Opcode::br_table:
      instruction.targets.resize(std::size_t{reader.count()} + 1);
      for (std::uint32_t& target : instruction.targets) target = reader.leb128_32();
      break;
    case Opcode::i32_const:
      instruction.immediate = static_cast<std::uint32_t>(reader.signed_leb128());
      break;
    case Opcode::i64_const:
      instruction.immediate = static_cast<std::uint64_t>(reader.signed_leb128());
      break;
    case Opcode::call_indirect:
    case Opcode::memory_init:
    case Opcode::memory_copy:
    case Opcode::table_init:
    case Opcode::table_copy:
      instruction.immediate = reader.leb128_32();
      reader.leb128_32();
      break;
    case Opcode::br:
    case Opcode::br_if:
    case Opcode::call:
    case Opcode::local_get:
    case Opcode::local_set:
    case Opcode::local_tee:
    case Opcode::global_get:
    case Opcode::global_set:
    case Opcode::memory_size:
    case Opcode::memory_grow:
    case Opcode::memory_fill:
    case Opcode::data_drop:
    case Opcode::elem_drop:
    case Opcode::ref_null:
    case Opcode::ref_func: instruction.immediate = reader.leb128_32(); break;
    default:
      if (is_load(instruction.opcode) || is_store(instruction.opcode)) {
        reader.leb128_32();  // The alignment is only a hint.
        instruction.immediate = reader.leb128_32();
      }
  }
  return instruction;
}

DecodedBody read_body(const Module& module, std::uint32_t function) {
  const Body& body = module.body_of(function);
  ByteReader reader(module.code().substr(0, body.end), body.start);
  DecodedBody decoded;
  for (std::uint32_t groups = reader.count(); groups > 0; --groups) {
    decoded.locals += reader.leb128_32();
    reader.byte();
  }
  while (!reader.done()) decoded.instructions.push_back(read_instruction(reader));
  return decoded;
}

std::string_view name_of(Opcode opcode) { return names()[static_cast<std::size_t>(opcode)]; }

}  // namespace soroprof::wasm
