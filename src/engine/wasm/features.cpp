#include "engine/wasm/features.h"

#include <optional>

#include "engine/wasm/instruction.h"

namespace soroprof::wasm {
namespace {

std::optional<Feature> feature_of_type(std::uint8_t type) {
  if (type == 0x7f || type == 0x7e) return std::nullopt;
  if (type == 0x7d || type == 0x7c) return Feature::floats;
  return type == 0x7b ? Feature::simd : Feature::reference_types;
}

// Which feature an instruction that we cannot read belongs to, by its opcode in the Wasm spec.
Feature feature_of_instruction(ByteReader reader) {
  const std::uint8_t code = reader.byte();
  const auto within = [&](std::uint8_t first, std::uint8_t last) {
    return code >= first && code <= last;
  };
  if (within(0x2a, 0x2b) || within(0x38, 0x39) || within(0x43, 0x44) || within(0x5b, 0x66) ||
      within(0x8b, 0xbf))
    return Feature::floats;
  if (code == 0xfc)
    return !reader.done() && reader.byte() < 8 ? Feature::floats : Feature::reference_types;
  if (code == 0x1c || within(0x25, 0x26) || code == 0xd1) return Feature::reference_types;
  if (code == 0xfd) return Feature::simd;
  return code == 0xfe ? Feature::threads : Feature::other;
}

// With reference types a table's index is a number of any length. Without them it is one zero byte.
bool needs_reference_types(const Instruction& instruction, ByteReader start) {
  if (instruction.opcode == Opcode::ref_null || instruction.opcode == Opcode::ref_func) return true;
  if (instruction.opcode != Opcode::call_indirect) return false;
  start.byte();
  start.leb128();
  return start.byte() != 0;
}

}  // namespace

std::vector<ForbiddenUse> forbidden_uses(const Module& module) {
  std::vector<ForbiddenUse> by_code;
  std::vector<ForbiddenUse> by_type;
  for (const std::uint32_t function : module.own_functions()) {
    const Body& body = module.body_of(function);
    ByteReader reader(module.code().substr(0, body.end), body.start);
    Bytes types = module.type_of(function).parameters + module.type_of(function).results;
    for (std::uint32_t groups = reader.count(); groups > 0; --groups) {
      reader.leb128();
      types += reader.take(1);
    }
    for (const char type : types) {
      if (const auto feature = feature_of_type(static_cast<std::uint8_t>(type))) {
        by_type.push_back({*feature, function, body.start});
        break;
      }
    }
    while (!reader.done()) {
      const ByteReader start = reader;
      std::optional<Feature> feature;
      try {
        if (needs_reference_types(read_instruction(reader), start))
          feature = Feature::reference_types;
      } catch (const Malformed&) {
        feature = feature_of_instruction(start);
      }
      if (!feature) continue;
      by_code.push_back({*feature, function, static_cast<std::uint32_t>(start.position())});
      break;
    }
  }
  by_code.insert(by_code.end(), by_type.begin(), by_type.end());
  return by_code;
}

std::string complaint_about(Feature feature) {
  switch (feature) {
    case Feature::floats: return "floats are not allowed";
    case Feature::simd: return "SIMD instructions are not allowed";
    case Feature::reference_types:
      return "it was built with reference types, which are not allowed";
    case Feature::threads: return "atomic instructions are not allowed";
    case Feature::other: break;
  }
  return "it has an instruction that is damaged or not allowed";
}

std::string remedy_for(Feature feature) {
  if (feature == Feature::floats)
    return "Use integers in place of f32 and f64, scaled for as many decimals as you need.";
  return "Build it for the target wasm32v1-none, as `soroprof build` does. From Rust 1.82, "
         "wasm32-unknown-unknown turns on features that Soroban lacks.";
}

}  // namespace soroprof::wasm
