// What a debug build's DWARF says of each instruction. LLVM reads it, and only dwarf.cpp sees LLVM.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "wasm/module.h"

namespace soroprof {

struct DwarfFrame {
  std::uint64_t function = 0;  // The same for every copy of one function.
  std::string name;            // A symbol, or with line tables only a bare name.
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t declared_at = 0;  // Line tables alone do not give this.
  std::uint32_t column = 0;
};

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
