#include "engine/symbols/origins.h"

#include "engine/symbols/module_code.h"

namespace soroprof {
namespace {

using wasm::Instruction;
using wasm::Opcode;
using Code = std::vector<Instruction>;

std::uint32_t code_position(const wasm::Module& module) {
  return static_cast<std::uint32_t>(module.code().data() - module.bytes.data());
}

// Matches a function of the deployed code to the same function as it came out with the source map.
// The second may have extra moves between locals and extra empty blocks. Returns nothing unless all
// their other instructions agree.
Origins line_up(const Code& deployed, const Code& mapped, const SourceMap& map,
                std::uint32_t map_start) {
  Origins origins;
  auto twin = mapped.begin();
  for (const Instruction& instruction : deployed) {
    auto candidate = twin;
    while (candidate != mapped.end() && candidate->opcode != instruction.opcode &&
           !is_operation(*candidate))
      ++candidate;
    if (candidate == mapped.end() || candidate->opcode != instruction.opcode) {
      if (!is_operation(instruction)) continue;
      return {};
    }
    // Only local indices and branch depths may differ between twins.
    const bool branches = instruction.opcode == Opcode::br || instruction.opcode == Opcode::br_if;
    if (is_operation(instruction) && !branches && instruction.immediate != candidate->immediate)
      return {};
    if (const auto origin = map.find(map_start + candidate->offset); origin != map.end()) {
      origins[instruction.offset] = origin->second;
    }
    twin = candidate + 1;
  }
  return origins;
}

SourceMap map_to_offsets(const wasm::Module& original) {
  SourceMap map;
  for (const std::uint32_t function : original.own_functions()) {
    for (const Instruction& instruction : wasm::read_body(original, function).instructions) {
      map[code_position(original) + instruction.offset] = instruction.offset;
    }
  }
  return map;
}

}  // namespace

std::pair<wasm::Module, Origins> optimize_with_origins(Binaryen& binaryen,
                                                       const wasm::Module& original,
                                                       const std::vector<std::string>& options) {
  // The two runs of wasm-opt, with the source map and without, go on at the same time.
  const SourceMap offsets = map_to_offsets(original);
  BinaryenRun run(binaryen, original.bytes, options, &offsets);
  const wasm::Module optimized = wasm::decode(binaryen.optimize(original.bytes, options));
  const wasm::Module mapped = wasm::decode(run.finish());
  const SourceMap map = run.map();
  Origins origins;
  if (mapped.function_types.size() != optimized.function_types.size() ||
      mapped.bodies.size() != optimized.bodies.size())
    return {optimized, origins};
  for (const std::uint32_t function : optimized.own_functions()) {
    origins.merge(line_up(wasm::read_body(optimized, function).instructions,
                          wasm::read_body(mapped, function).instructions, map,
                          code_position(mapped)));
  }
  return {optimized, origins};
}

}  // namespace soroprof
