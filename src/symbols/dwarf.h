// What a debug build's DWARF says of each instruction.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "symbols/dwarf_reader.h"
#include "wasm/module.h"

namespace soroprof {

struct Dwarf {
  std::vector<std::string> unit_folders;  // Where each unit was compiled.
  std::vector<std::string> unit_names;
  std::size_t functions = 0;
  std::size_t misplaced_functions = 0;  // They do not start and end where any function does.
  // By code offset, outermost first. Each holds until the next.
  std::map<std::uint32_t, std::vector<DwarfFrame>> stacks;
};

// What cannot be read is left out.
Dwarf read_dwarf(const wasm::Module& module);

}  // namespace soroprof
