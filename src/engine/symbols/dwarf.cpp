#include "engine/symbols/dwarf.h"

#include <algorithm>
#include <utility>

#include "engine/wasm/instruction.h"

namespace soroprof {
namespace {

// The linker gives code that it dropped one of these addresses.
constexpr std::uint64_t first_tombstone = 0xffff'fffe;

// Optimisers differ on whether a function starts at its size, its locals or its first instruction.
bool is_a_body(const wasm::Module& module, std::uint64_t start, std::uint64_t end) {
  constexpr std::uint64_t longest_size_field = 5;
  const auto body = std::ranges::lower_bound(module.bodies, end, {}, &wasm::Body::end);
  return body != module.bodies.end() && body->end == end && start <= body->start &&
         start + longest_size_field >= body->start;
}

}  // namespace

std::map<std::string, ByteView> debug_sections(const wasm::Module& module) {
  std::map<std::string, ByteView> sections;
  for (const wasm::Section& section : module.sections) {
    if (section.name.starts_with(".debug_")) sections[section.name] = module.payload(section);
  }
  return sections;
}

Dwarf read_dwarf(const wasm::Module& module) {
  DwarfReader reader(debug_sections(module));
  Dwarf dwarf{reader.units()};
  for (const DwarfUnit& unit : dwarf.units) {
    for (const auto& [start, end] : unit.functions) {
      if (start == 0 || start >= first_tombstone) continue;
      ++dwarf.functions;
      if (!is_a_body(module, start, end)) ++dwarf.misplaced_functions;
    }
  }
  if (dwarf.functions == dwarf.misplaced_functions) return dwarf;
  auto names = wasm::function_names(module);
  for (const wasm::Export& entry : module.exports) names.emplace(entry.function, entry.name);
  for (const std::uint32_t function : module.own_functions()) {
    // It is numbered from the top, so that it cannot collide with the offset of a DWARF entry.
    const DwarfFrame bare{UINT64_MAX - function, names[function]};
    const std::uint32_t start = module.body_of(function).start;
    DwarfPlace place = reader.place_of(start);
    dwarf.runs.push_back({start, 1, reader.stack_at(start, bare)});
    for (const wasm::Instruction& instruction : wasm::read_body(module, function).instructions) {
      const DwarfPlace before = std::exchange(place, reader.place_of(instruction.offset));
      if (place != before)
        dwarf.runs.push_back({instruction.offset, 0, reader.stack_at(instruction.offset, bare)});
      ++dwarf.runs.back().instructions;
    }
  }
  return dwarf;
}

}  // namespace soroprof
