// What is known of one module's source: enough to name any function and any instruction in it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace soroprof {

struct SourceFunction {
  std::string name;
  std::uint32_t file = 0;  // An index into SymbolTable::files.
  std::uint32_t line = 0;
  bool library = false;
  bool generated = false;  // By a macro in the author's file, such as #[contractimpl].
  auto operator<=>(const SourceFunction&) const = default;
};

// A function, and the line in it that is running or calling.
struct SourceFrame {
  std::uint32_t function = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;
  auto operator<=>(const SourceFrame&) const = default;
};

// The function of the Wasm itself comes first, then those inlined into it.
using SourceStack = std::vector<SourceFrame>;

// The optimiser merges functions that are alike, and then only a call says which of them runs. Each
// has its name under a function index past the module's, and its lines at offsets past its code.
struct Variant {
  std::uint32_t function = 0;
  std::uint32_t shift = 0;  // Added to an offset in the merged function.
  bool operator==(const Variant&) const = default;
};

// A line of the author's for whose sake the linker has put a function in the table.
struct TableUse {
  SourceFrame at;
  std::string function;
  bool operator==(const TableUse&) const = default;
};

// All its text is printable.
struct SymbolTable {
  std::string crate;
  std::string workspace;  // The folder that the author's paths are relative to, if it is known.

  // Whether this machine shows that folder to be the user's. DWARF and traces can claim anything,
  // so it is never stored.
  bool workspace_is_ours = false;
  std::map<std::string, std::vector<std::string>> built_in_source;  // The demo's, by file and line.
  // By Wasm function.
  std::map<std::uint32_t, std::string> names;
  std::map<std::uint32_t, std::string> wraps;
  std::map<std::uint32_t, std::uint32_t> sources;  // Indices into `functions`.

  std::vector<std::string> files{""};
  std::vector<SourceFunction> functions;
  std::vector<SourceStack> stacks{{}};
  // The stack of the code from each offset to the next. Stack 0 is empty.
  std::map<std::uint32_t, std::uint32_t> ranges;
  std::map<std::uint32_t, Variant> variants;  // By the offset of the call, with its own shift.
  std::map<std::string, Variant> entries;     // By export, for one that shares its function.
  std::vector<TableUse> table_uses;           // Only if no export can call through the table.

  [[nodiscard]] bool has_lines() const { return !ranges.empty(); }
  [[nodiscard]] const SourceStack& stack_at(std::uint32_t offset) const {
    const auto after = ranges.upper_bound(offset);
    return stacks[after == ranges.begin() ? 0 : std::prev(after)->second];
  }
  bool operator==(const SymbolTable&) const = default;
};

// By the hex hash of the module.
using Symbols = std::map<std::string, SymbolTable>;

}  // namespace soroprof
