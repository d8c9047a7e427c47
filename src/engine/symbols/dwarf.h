// What a debug build's DWARF says of each instruction.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/symbols/dwarf_reader.h"
#include "engine/wasm/module.h"

namespace soroprof {

// Instructions in a row that have the same source.
struct DwarfRun {
  std::uint32_t offset = 0;
  std::size_t instructions = 0;
  std::vector<DwarfFrame> stack;  // Outermost first.
};

struct Dwarf {
  std::vector<DwarfUnit> units;
  std::size_t functions = 0;
  std::size_t misplaced_functions = 0;  // They do not start and end where any function does.
  std::vector<DwarfRun> runs;           // By offset. Each holds until the next.
};

// As DwarfReader takes them. They point into the module.
std::map<std::string, ByteView> debug_sections(const wasm::Module& module);

// What cannot be read is left out.
Dwarf read_dwarf(const wasm::Module& module);

}  // namespace soroprof
